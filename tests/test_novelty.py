"""That "new" is true: the hierarchy of diseases, the lists, and the `novel` view."""

import re

import numpy as np
import pandas as pd
import pytest

import mda_jax
from mda_jax.readers.hierarchy import bundled_hierarchy
from mda_jax.readers.tables import resource_rows


@pytest.fixture(scope="module")
def hmdd(public_folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MDA_JAX_DATA", str(public_folder))
        return mda_jax.fit(mda_jax.load_dataset("hmdd"), "popularity", settings={"predict.backtest": False})


def key_of(data, name):
    [key] = data.disease_identity.keys_of(name)
    return key


@pytest.mark.parametrize(
    "line",
    [
        ("Adenocarcinoma, Lung", "Non-small-cell lung carcinoma", "lung cancer"),
        ("Squamous Cell Carcinoma, Lung", "NSCLC", "lung cancer"),
        ("Colorectal Adenocarcinoma", "colorectal cancer"),
        ("Pancreatic ductal adenocarcinoma", "Pancreatic Adenocarcinoma", "pancreatic cancer"),
        ("Allergic Asthma", "Asthma"),
        ("Acute Ischemic Stroke", "Ischemic stroke"),
        ("Acute Myocardial Infarction", "heart attack"),
        ("Acute Pancreatitis", "Pancreatitis"),
        ("Carcinoma, Supraglottic", "laryngeal cancer"),
        ("Becker Muscular Dystrophy", "Muscular Dystrophies"),
        ("Hepatoblastoma", "liver cancer"),
    ],
)
def test_each_disease_is_just_below_the_next(hmdd, line):
    keys = [key_of(hmdd.data, name) for name in line]
    for narrower, broader in zip(keys, keys[1:], strict=False):  # noqa: RUF007
        assert broader in hmdd.data.annotations.hierarchy.parents(narrower)


@pytest.mark.parametrize(
    ("name", "wrong"),
    [
        ("Acute Ischemic Stroke", "Ischemic Attack, Transient"),
        ("Acute Myocardial Infarction", "Inferior Wall Myocardial Infarction"),
        ("Acute Pancreatitis", "Pancreatitis, Acute Necrotizing"),
        ("Carcinoma, Supraglottic", "Supraglottitis"),
        ("Early-Stage Non-Small-Cell Lung Carcinoma", "SCLC"),
        ("Muscular Dystrophy, Duchenne", "Cardiomyopathy, Dilated"),
    ],
)
def test_wrong_headings_are_neither_synonym_nor_above(hmdd, name, wrong):
    key = key_of(hmdd.data, name)
    assert key_of(hmdd.data, wrong) not in {key, *hmdd.data.annotations.hierarchy.ancestors(key)}


def test_nearly_every_disease_has_a_place(hmdd):
    assert len(hmdd.data.diseases) == 893 and sum(map(bool, hmdd.data.annotations.descriptors)) >= 860


def test_the_bundled_tables_name_only_diseases_that_exist():
    hierarchy, rows = bundled_hierarchy(), resource_rows("diseases.tsv")
    names = {own.heading for own in hierarchy.mesh.descriptors.values()} | {row[0] for row in rows}
    assert {name for row in rows + resource_rows("abbreviations.tsv") for name in row[-1].split("|")} - {""} <= names
    assert all(hierarchy.nearest_descriptor(hierarchy.key(row[0])) for row in rows)


@pytest.mark.parametrize(
    ("short", "heading"),
    {
        "T2D": "Diabetes Mellitus, Type 2",
        "TNBC": "Triple Negative Breast Neoplasms",
        "SCLC": "Small Cell Lung Carcinoma",
        "CRC": "Colorectal Neoplasms",
        "IBD": "Inflammatory Bowel Diseases",
        "PCOS": "Polycystic Ovary Syndrome",
        "ALL": "Precursor Cell Lymphoblastic Leukemia-Lymphoma",
        "RA": "Arthritis, Rheumatoid",
        "TB": "Tuberculosis",
        "leukaemia": "Leukemia",
        "oesophageal cancer": "Esophageal Neoplasms",
        "coeliac disease": "Celiac Disease",
        "Depression": "Depressive Disorder",
    }.items(),
)
def test_abbreviations_and_british_spellings(short, heading):
    assert bundled_hierarchy().label(bundled_hierarchy().key(short)) == heading


def test_every_name_of_a_disease_gets_one_list(hmdd):
    names = "Colorectal Carcinoma", "Colorectal Neoplasms", "CRC", "bowel cancer", "D015179"
    assert all(mda_jax.rank(hmdd, name).rows == mda_jax.rank(hmdd, names[0]).rows for name in names)
    with pytest.raises(mda_jax.InputError, match="may mean: Multiple Sclerosis; Metabolic Syndrome"):
        mda_jax.rank(hmdd, "MS")


def test_names_with_no_mirbase_entry_are_never_candidates(hmdd):
    new, everything = (
        {row["mirna"]: row for row in mda_jax.rank(hmdd, "gout", top=2000, status=s).rows} for s in ("new", "all")
    )
    for name in ("hsa-mir-9a", "hsa-mir-463", "hsa-mir-710", "hsa-let-7"):
        assert name not in new and everything[name]["status"] == "no miRBase entry of its own"
    assert all(row["mature_names"] and row["status"] == "new" for row in new.values())


TUMOUR = "(neoplas|cancer|carcinoma|tumor)"
AUDITED = {
    "lung cancer": f"(?=.*lung)(?=.*{TUMOUR})",
    "breast cancer": f"(?=.*breast)(?=.*{TUMOUR})",
    "colorectal cancer": f"(?=.*(colo(n|rect)|rect(al|um)))(?=.*{TUMOUR})",
    "Colorectal Adenocarcinoma": "^colorectal (adenocarcinoma|carcinoma|cancer|neoplasms)$",
    "gastric cancer": f"(?=.*(gastric|stomach))(?=.*{TUMOUR})",
    "prostate cancer": f"(?=.*prostat)(?=.*{TUMOUR})",
    "pancreatic cancer": f"(?=.*pancrea)(?=.*{TUMOUR})",
    "ovarian cancer": f"(?=.*ovar)(?=.*{TUMOUR})",
    "bladder cancer": rf"(?=.*\bbladder)(?=.*{TUMOUR})",
    "esophageal cancer": f"(?=.*esophag)(?=.*{TUMOUR})",
    "hepatocellular carcinoma": "hepatocellular|^liver (neoplasms|cancer)",
    "melanoma": "melanoma",
    "glioma": "glioma|glioblastoma|astrocytoma",
    "leukemia": "leuka?emia",
    "Alzheimer's": "alzheimer",
    "heart failure": "heart failure",
    "myocardial infarction": "myocardial infarction",
    "asthma": "asthma",
    "stroke": "stroke|cerebral infarction",
    "diabetes": "diabetes mellitus|diabetic (nephro|retino|cardiomyo)",
}


@pytest.fixture(scope="module")
def published(public_folder):
    """Every published (miRNA, disease) as plain text, read and matched with none of the product's code."""
    tables = [pd.read_excel(public_folder / "hmdd32_full/alldata.xlsx").iloc[:, [1, 2]]]
    for file, columns in (("mircancer.txt", [0, 1]), ("mir2disease.txt", [0, 2])):
        lines = (public_folder / "evidence" / file).read_text("latin-1").split("\n")
        tables.append(pd.DataFrame([line.split("\t")[:3] for line in lines]).iloc[:, columns].dropna())
    return {(gene(mirna), disease.lower().strip('" ')) for table in tables for mirna, disease in table.to_numpy()}


def gene(name):
    match = re.match(r"hsa-(mir|let)-\d+[a-z]?", name.lower())
    return match and match[0]


@pytest.mark.parametrize("query", AUDITED)
def test_an_audit_finds_no_published_pair_in_a_default_list(hmdd, published, query):
    reported = {mirna for mirna, disease in published if re.search(AUDITED[query], disease)}
    offered = [gene(row["mirna"]) for row in mda_jax.rank(hmdd, query).rows]
    assert len(set(offered)) == 20 and len(reported) > 20 and not reported & set(offered)


def test_copying_between_twins_pays_in_ranking_and_not_in_novel():
    rng = np.random.default_rng(0)
    known = np.kron(rng.random((60, 20)) < 0.2, np.ones((2, 2))) * (rng.random((120, 40)) < 0.5)
    mirnas = [f"hsa-mir-{number}-{locus}" for number in range(1, 61) for locus in (1, 2)]
    diseases = [name for at in range(20) for name in (f"site{at} cancer", f"Site{at} Neoplasms")]

    def noise(train):
        return np.random.default_rng(1).random(train.shape)

    def copier(train):
        return np.kron(train.known.reshape(60, 2, 20, 2).any(axis=(1, 3)), np.ones((2, 2))) + noise(train) / 2

    result = mda_jax.cross_validate(mda_jax.from_array(known, mirnas, diseases), [copier, noise])
    assert result.mean("copier", "ranking.map") > 3 * result.mean("noise", "ranking.map")
    assert result.summary["models"]["copier"]["novel"] == result.summary["models"]["noise"]["novel"]
    assert result.mean("copier", "novel.auroc") == pytest.approx(0.5, abs=0.1)
    assert result.summary["novel_versus_popularity"]["copier"].keys() == {"aupr", "map", "hits20"}


def test_the_novel_view_by_hand():
    earlier = "21 Lung Neoplasms, 17 NSCLC, 31 Lung Diseases, 16-1 lung cancer, 16-2 Gout, 22 Gout, 93 Gout"
    later = "17 lung cancer, 31 Lung Neoplasms, 16-2 Lung Neoplasms, 22 Lung Neoplasms, 22 lung cancer"
    rows = [
        (f"hsa-mir-{pair.split()[0]}", pair.split(" ", 1)[1], year)
        for pairs, year in ((earlier, 2010), (later, 2020))
        for pair in pairs.split(", ")
    ]
    data = mda_jax.from_frame(pd.DataFrame(rows, columns=["mirna", "disease", "year"]))

    def favours_93(train):
        return np.array([[2.0 if name.endswith("93") else 1.0] for name in train.mirnas]) * np.ones(train.shape)

    result = mda_jax.cross_validate(data, favours_93, split="time")
    assert result.mean("favours_93", "ranking.hits20") == 5
    # For lung cancer only miR-22 and miR-93 are new, and the later one of them comes second.
    assert (result.mean("favours_93", "novel.hits20"), result.mean("favours_93", "novel.map")) == (1, 0.5)
