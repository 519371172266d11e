"""Inputs that could be misread. Each gives the right pairs, or a refusal whose remedies work."""

import csv
import io
import re
import shlex
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mda_jax
from mda_jax import InputError, load_dataset


def pairs_of(data):
    return {(data.mirnas[i], data.diseases[j]) for i, j in np.argwhere(data.known)}


def short(data):
    return " ".join(sorted(f"{mirna.rpartition('-')[2]}:{disease[:3].lower()}" for mirna, disease in pairs_of(data)))


READ = {
    **dict.fromkeys(["yn.csv", "posneg.csv", "label_float.csv", "label_sci.csv"], "145:str 21:lun"),
    "yesno_gap.csv": "21:lun",
    "multi_disease.csv": "145:ast 145:str 155:lun 21:bre 21:lun 31:bre 31:lun",
    "multi_mirna.csv": "145:ast 155:lun 21:lun 221:ast 221:str 222:ast 222:str",
    "gene_col.csv": "5p:ast 5p:lun 5p:str",
    "pairs.zip": "21:gou 22:ast",
    "deseq2_flag.csv": "5p:lun 5p:lun",
}


@pytest.mark.parametrize("file", READ)
def test_only_the_real_pairs_are_read(cases, file):
    assert short(load_dataset(cases / file)) == READ[file]


@pytest.mark.parametrize(
    ("file", "shape", "n_pairs"),
    [
        ("alternating_800.csv", (160, 5), 400),
        ("semicolon_cells.csv", (9, 4), 18),
        ("broken_row.tsv", (21, 2), 21),
        ("matrix_nonames.csv", (5, 4), 10),
        ("index_pairs.txt", (3, 3), 4),
    ],
)
def test_shapes(cases, file, shape, n_pairs):
    lists = {
        "matrix_nonames.csv": {"mirna_names": cases / "matrix_nonames_mirnas.txt"},
        "index_pairs.txt": {f"{side}_names": cases / f"index_{side}s.txt" for side in ("mirna", "disease")},
    }
    data = load_dataset(cases / file, **lists.get(file, {}))
    assert (data.shape, data.known.sum()) == (shape, n_pairs)
    assert file not in lists or ("hsa-mir-21", data.diseases[0]) in pairs_of(data)


def test_species_dates_and_ignored_columns(cases):
    assert set(load_dataset(cases / "species.csv").mirnas) == {"miR-21", "mmu-miR-106b", "rno-miR-21"}
    assert load_dataset(cases / "references.tsv").is_dated
    assert sorted(load_dataset(cases / "date_year.csv").records.year) == [2015, 2016, 2019, 2020]
    assert "Ignored: gene." in load_dataset(cases / "gene_col.csv").account.in_words("")[1]


def test_names_from_other_tools_resolve(cases, public_data, tmp_path):
    assert all(info.loci for info in load_dataset(cases / "dotted.csv").annotations.mirnas)
    names = {"Hsa-Mir-17-P2b": "18b", "Hsa-Mir-124-P2_3p": "124-2", "mature,MIMAT0000076": "21", "hsa_miR_22_3p": "22"}
    pd.DataFrame({"id": list(names), "disease": "Gout"}).to_csv(tmp_path / "pairs.csv", index=False)
    data = load_dataset(tmp_path / "pairs.csv")
    for name, info in zip(data.mirnas, data.annotations.mirnas, strict=True):
        assert f"hsa-mir-{names[name]}" in info.loci


def remedies(message):
    return [shlex.split(remedy) for remedy in re.findall(r"add `(--.*?)`", message)]


REFUSED = {
    "score.csv": "column 3 (score)",
    "side_by_side.csv": "column 4 (miRNA)",
    "dup_header.csv": "column 3 (disease)",
    "wide.csv": "column 3 (disease2)",
    "unquoted.csv": "row 2",
    "condition.csv": "column 3 (diagnosis)",
    "evidence_filldown.csv": "row 3",
    "two_sheets.xlsx": "sheets hits, notes",
    "zh_gbk.csv": "is garbled",
    "acc_mixed.csv": "is garbled",
}


@pytest.mark.parametrize("file", REFUSED)
def test_a_refusal_names_the_place_and_its_remedies_work(cli, cases, file):
    def follow(*flags):
        status, _, errors = cli("--config=demo", "--config.task=export", f"--config.data.source={cases / file}", *flags)
        assert "known pairs" in errors or (status == 2 and remedies(errors) and len(flags) < 3), errors
        for remedy in remedies(errors):
            follow(*flags, *remedy)

    with pytest.raises(InputError, match=re.escape(REFUSED[file])):
        load_dataset(cases / file)
    if "garbled" not in REFUSED[file]:
        follow()


def test_remedies_are_spelled_for_python_and_for_added_files(cases):
    with pytest.raises(InputError) as error:
        load_dataset(cases / "score.csv")
    counts = [
        eval(f"load_dataset(r'{cases}/score.csv', {own})").known.sum()
        for own in re.findall("`(.*?)`", str(error.value))
    ]
    assert counts == [2, 4]
    with pytest.raises(InputError) as error:
        load_dataset(cases / "pairs.zip", add=[cases / "score.csv"])
    suffixes = re.findall("`(#.*?)`", str(error.value))
    assert [load_dataset(cases / "pairs.zip", add=[f"{cases}/score.csv{own}"]).known.sum() for own in suffixes] == [
        4,
        6,
    ]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    mirnas = [f"hsa-mir-{number}" for number in ("106b", "204", "16-1", "21")]
    data = mda_jax.from_array(
        [[0, 1, 0], [0, 1, 0], [0, 1, 0], [1, 1, 1]], mirnas, ["Lung Neoplasms", "Gout", "Parkinson Disease"]
    )
    mda_jax.save_run(mda_jax.fit(data, "popularity"), folder := tmp_path_factory.mktemp("run"))
    return folder


def supported(cli, run, file, *flags, disease="lung cancer"):
    """Follows the first remedy of any refusal."""
    status, output, errors = cli(
        "rank", f"--run={run}", f"--disease={disease}", f"--evidence={file}", "--format=tsv", *flags
    )
    if status:
        assert status == 2 and not flags, errors
        return supported(cli, run, file, *remedies(errors)[0])
    assert re.search(r"\d rows? read", errors)
    rows = csv.DictReader(io.StringIO(output), delimiter="\t")
    return " ".join(sorted(row["mirna"][8:] for row in rows if row[f"in_{file.name}"] == "supported"))


@pytest.mark.parametrize(
    ("file", "expected"),
    {
        "evidence_yn.csv": "204",
        "species.csv": "",
        "evidence_multi.csv": "106b 204",
        "evidence_filldown.csv": "106b 204",
        "deseq2_flag.csv": "106b 204",
        "deseq2_plain.csv": "106b 204",
        "two_sheets.xlsx": "106b",
    }.items(),
)
def test_evidence_goes_through_the_same_reader(cli, cases, run, file, expected):
    assert supported(cli, run, cases / file) == expected


@pytest.mark.parametrize("name", ["Parkinson's", "parkinson", "PD", "D010300"])
def test_evidence_and_queries_match_names_alike(cli, run, name):
    (file := Path("lab.csv")).write_text(f"miRNA,disease\nmiR-204-5p,{name}\n")
    assert supported(cli, run, file, disease=name) == supported(cli, run, file, disease="Parkinson Disease") == "204"


def test_graphml_is_valid_xml_whatever_the_names(cli, cases):
    assert (
        cli(
            "--config=predict",
            "--config.model=popularity",
            f"--config.data.source={cases}/control_char.csv",
            "--workdir=run",
        )[0]
        == 0
    )
    assert cli("rank", "--run=run", "--mirna=miR-31", "--output=x.graphml")[0] == 0
    assert "Stroke" in [node.text for node in ET.parse("x.graphml").iter()]


def test_a_supplied_similarity_needs_the_users_word_and_marks_the_results(cli, cases):
    data = (
        f"--config.data.source={cases}/random_pairs.csv",
        f"--config.data.mirna_similarity={cases}/random_pairs_similarity.csv",
    )
    status, _, errors = cli("--config=demo", "--config.model=knn", *data)
    assert status == 2 and "would leak" in errors
    status, output, _ = cli("--config=demo", "--config.model=knn", *data, *remedies(errors)[0], "--workdir=run")
    assert status == 0
    for text in (output, *(Path("run", name).read_text() for name in ("metrics.json", "manifest.json", "report.html"))):
        assert "A supplied similarity was used" in text


def test_a_backtest_needs_it_too(small, tmp_path):
    pd.DataFrame(np.random.default_rng(0).random((48, 48)), small.mirnas, small.mirnas).to_csv(tmp_path / "s.csv")
    frame = pd.DataFrame(
        {
            "mirna": np.array(small.mirnas)[small.records.mirna],
            "disease": np.array(small.diseases)[small.records.disease],
            "year": small.records.year,
        }
    )
    data = mda_jax.from_frame(frame, mirna_similarity=tmp_path / "s.csv")
    with pytest.raises(InputError, match="The backtest would leak"):
        mda_jax.fit(data, "knn")
    prediction = mda_jax.fit(data, "knn", settings={"predict.backtest": False})
    assert "A supplied similarity was used" in " ".join(mda_jax.rank(prediction, data.diseases[0]).notes)


DISEASES = ["Asthma", "Carcinoma, Renal Cell", "Gout", "Leukemia, Myeloid, Acute", "Sjögren's Syndrome", "Stroke"]
LABELS = [("1", "0"), ("Yes", "No"), ("TRUE", "FALSE"), ("Y", "N"), ("positive", "negative"), ("1.0e+00", "0.0e+00")]


def random_table(rng):
    """Its rows, the pairs that it means, and whether its layout is an ordinary one."""
    cells = {(f"hsa-mir-{rng.integers(1, 900)}", rng.choice(DISEASES).item()) for _ in range(rng.choice([4, 30, 900]))}
    frame = pd.DataFrame(sorted(cells), columns=["miRNA", "disease"])
    is_pair, ordinary, size = np.ones(len(frame), bool), True, len(frame)
    kind = rng.choice(["plain", "label", "odd label", "score", "species", "lists", "wide", "filled down", "groups"])
    if kind in ("label", "odd label", "score", "species", "groups"):
        is_pair = rng.random(size) < rng.choice([0.5, 0.99])
        is_pair[0], is_pair[-1] = True, False
        header, values, ordinary = {
            "label": (rng.choice(["label", "validated", "class"]), LABELS[rng.integers(len(LABELS))], True),
            "odd label": ("outcome", LABELS[rng.integers(len(LABELS))], False),
            "score": (rng.choice(["score", "weight", "x"]), (0.5 + rng.random(size) / 2, np.zeros(size)), False),
            "species": (rng.choice(["species", "host"]), ("Homo sapiens", "Mus musculus"), True),
            "groups": ("result", ("replicated", "refuted"), False),
        }[kind]
        frame[header] = np.where(is_pair, *values)
    expected = set(map(tuple, frame[["miRNA", "disease"]][is_pair].to_numpy()))
    if kind == "species":
        expected |= {(mirna.replace("hsa", "mmu"), disease) for mirna, disease, _ in frame[~is_pair].to_numpy()}
    elif kind == "lists":
        listed, by = rng.permutation(["miRNA", "disease"])
        frame = frame.groupby(by, as_index=False)[listed].agg(
            lambda names: str(rng.choice(["; ", "|", ", "])).join(names)
        )
    elif kind == "wide":
        frame["other"], ordinary = rng.choice(DISEASES, size), False
        expected |= set(map(tuple, frame[["miRNA", "other"]].to_numpy()))
    elif kind == "filled down":
        frame, ordinary = frame.sort_values("disease"), False
        frame.loc[frame.disease.duplicated(), "disease"] = ""
    extras = {
        "PMID": rng.integers(20_000_000, 30_000_000, len(frame)),
        "year": rng.integers(2005, 2020, len(frame)),
        "ID": np.arange(len(frame)),
        "tissue": rng.choice(["serum", "biopsy"], len(frame)),
        "target gene": rng.choice(["PTEN", "TP53", "MYC"], len(frame)),
        "note": [f'Seen in "cohort {at}", twice; see text' for at in range(len(frame))],
        "direction": rng.choice(["up", "down"], len(frame)),
    }
    frame = frame.assign(**{name: column for name, column in extras.items() if rng.random() < 0.3})
    return frame[rng.permutation(frame.columns)], expected, ordinary


@pytest.mark.parametrize("seed", range(20))
def test_random_layouts_give_exactly_their_pairs_or_a_refusal(tmp_path, seed):
    rng, path = np.random.default_rng(seed), tmp_path / "pairs.txt"
    for _ in range(15):
        frame, expected, ordinary = random_table(rng)
        encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
        frame.to_csv(path, sep=str(rng.choice(list(",;\t"))), index=rng.random() < 0.2, encoding=encoding)
        try:
            assert pairs_of(load_dataset(path)) == expected, frame
        except InputError:
            if ordinary:
                raise
