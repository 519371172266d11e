import csv
import datetime
import gzip
import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest

import mda_jax
from mda_jax import InputError, load_dataset
from mda_jax.report.account import account_detail
from mda_jax.similarity.profiles import interaction_kernel

HEADER = ["miRNA", "Disease", "PMID"]
ROWS = [
    ["hsa-mir-21", "Carcinoma, Hepatocellular", 20000001],
    ["hsa-let-7a", "Sjögren's Syndrome", 20000002],
    ["hsa-mir-155", "Leukemia, Myeloid, Acute", 20000003],
    ["hsa-mir-21", "Asthma", 20000004],
]


def text(rows, delimiter=",", end="\n"):
    csv.writer(out := io.StringIO(), delimiter=delimiter, lineterminator=end).writerows(rows)
    return out.getvalue()


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


@pytest.fixture
def saved(tmp_path):
    def save(content, name="pairs.csv"):
        content = content.encode() if isinstance(content, str) else content
        (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
        return str(tmp_path / name)

    return save


def pairs_of(data):
    return {(data.mirnas[i].lower(), data.diseases[j].lower()) for i, j in np.argwhere(data.known)}


CLEAN = [HEADER, *ROWS]
FORMS = {
    "plain": text(CLEAN),
    "no header": text(ROWS),
    "semicolons": text(CLEAN, ";"),
    "semicolons, no header": text(ROWS, ";"),
    "tabs": text(CLEAN, "\t"),
    "windows": text(CLEAN, end="\r\n").encode("cp1252"),
    "old mac": text(CLEAN, end="\r"),
    "utf-16": text(CLEAN, "\t").encode("utf-16"),
    "byte-order mark": text(CLEAN).encode("utf-8-sig"),
    "title": text([["My pairs"], ["Exported", "last week"], [], *CLEAN]),
    "title, no header": text([["My pairs"], *ROWS]),
    "excel's separator line": "sep=;\n" + text(CLEAN, ";"),
    "empty rows": text([HEADER, ["", "", ""], ROWS[0], [], *ROWS[1:], []]),
    "swapped": text([row[::-1] for row in CLEAN]),
    "swapped, no header": text([row[::-1] for row in ROWS]),
    "upper case": text(CLEAN).upper(),
    "non-breaking spaces": text(CLEAN).replace(" ", "\xa0"),
    "row numbers": text([[at or "", *row] for at, row in enumerate(CLEAN)]),
    "unfamiliar header": text([["From", "To", "Paper"], *ROWS]),
    "repeated header": text([*CLEAN, *CLEAN]),
    "stray quotes": text([[*HEADER, "description"]], "\t") + "".join(f'{m}\t{d}\t{p}\t"so it\n' for m, d, p in ROWS),
    "a gene column too": text([["Gene", "miRNA_ID", "Disease", "PMID"], *(["PTEN", *row] for row in ROWS)]),
    "as R writes it": text([HEADER, *([at, *row] for at, row in enumerate(ROWS, 1))], "\t"),
    "a comment, no header": "# exported, lab X\n" + text(ROWS),
    "zero-width space": text(CLEAN).replace("Asthma", "Asthma\u200b"),
    "workbook": workbook([["A title"], [], *CLEAN]),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", ["pairs.txt", "pairs.txt.gz"])
def test_every_way_of_saving_gives_the_same_data(saved, form, name):
    data = load_dataset(saved(FORMS[form], name))
    assert pairs_of(data) == {(mirna, disease.lower()) for mirna, disease, _ in ROWS}
    assert data.records.pmid.tolist() == [20000002, 20000003, 20000004, 20000001]
    assert all(data.annotations.descriptors)


BAD = {
    "is empty": " \n\n",
    "It needs two columns": "mirna\nhsa-mir-21\nhsa-mir-17\n",
    "no rows of pairs": "mirna,disease\n",
    "row 3: '1-Mar' is a date": "gene,disease\nTP53,Asthma\n1-Mar,Gout\n",
    "row 2: '2024-09-02' is a date": workbook([["gene", "disease"], [datetime.date(2024, 9, 2), "Gout"]]),
    "row 3 has 3 cells": "mirna,disease\nhsa-mir-1,Gout\nhsa-mir-21,Carcinoma, Renal Cell\n",
    "row 2: 'Carcinoma, Renal Cell' is split": "hsa-mir-1,Gout\nhsa-mir-21,Carcinoma, Renal Cell\n",
    "row 2: a quotation mark is not closed": 'mirna,disease\nhsa-mir-1,"Gout\nhsa-mir-2,Asthma\n',
    "row 2: a quotation mark joins": 'mirna,disease\nhsa-mir-1,"Gout\nhsa-mir-2,Asthma"\n',
    "row 2: 'maybe' is not a yes or a no": "mirna,disease,label\nhsa-mir-1,Gout,maybe\n",
    r"row 2: '2.3E\+07' is not a PubMed ID": "mirna,disease,pmid\nhsa-mir-1,Gout,2.3E+07\n",
    "If so, add `columns={'label': '3'}`": "mirna,disease,found\nhsa-mir-1,Gout,1\nhsa-mir-2,Gout,0\n",
    "row 2: .* is split over two cells": "mirna,disease,note\nhsa-mir-21,Carcinoma, Renal Cell,\n",
    "row 3: 'NA' is not a number": ",Gout,Asthma\nhsa-mir-1,0,1\nhsa-mir-2,NA,1\n",
    "no association": "mirna,disease,label\nhsa-mir-1,Gout,0\n",
    "add `sheet=": workbook(CLEAN, CLEAN),
    "not a readable workbook": workbook(CLEAN)[:200],
    "neither text nor a workbook": bytes(range(256)) * 3 + b"\0",
    "without names": "0,1,0\n1,0,0\n",
    "holds only 0 and 1": ",Gout,Asthma\nhsa-mir-1,0.3,1\nhsa-mir-2,0,1\n",
    "which side": ",a,b\nc,1,0\nd,0,1\n",
    "the limit is": "drug,disease\n" + "".join(f"a{at},b{at}\n" for at in range(8000)),
}


@pytest.mark.parametrize("cause", BAD)
def test_bad_input_names_its_cause(saved, cause):
    with pytest.raises(InputError, match=cause):
        load_dataset(saved(BAD[cause]))


def test_the_account_adds_up_and_first_spellings_are_kept(saved):
    rows = (
        "mirna,disease,label\nhsa-miR-21, Gout ,1\nHSA-MIR-21,gout,1\nhsa-mir-1,Gout,0\n,Gout,1\nhsa-mir-1,Odd  one,1\n"
    )
    data = load_dataset(saved(rows), blanks="skip")
    assert (data.mirnas, data.diseases) == (("hsa-mir-1", "hsa-miR-21"), ("Gout", "Odd one"))
    assert data.known.tolist() == [[False, True], [True, False]]
    detail = json.loads(json.dumps(account_detail(data)))
    assert (detail["rows_read"], detail["pairs"], detail["duplicate_rows"]) == (5, 2, 1)
    assert detail["skipped_rows"] == {"a name is missing": [5], "labelled 0": [4]}
    assert detail["diseases_without_mesh"] == ["Odd one"] and "optional annotation" in detail["notes"][0]


def test_a_merged_cell_names_every_row_beside_it(tmp_path):
    book = openpyxl.Workbook()
    for row in (["disease", "mirna"], ["Gout", "a"], [None, "b"]):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save(tmp_path / "pairs.xlsx")
    assert pairs_of(load_dataset(tmp_path / "pairs.xlsx")) == {("a", "gout"), ("b", "gout")}


def test_a_name_wins_over_a_mesh_column_that_disagrees(saved):
    data = load_dataset(saved("mirna,disease,mesh_name\na,Heart Failure,Aneurysm\na,Odd one,Gout\n"))
    assert data.annotations.descriptors == ("D006333", "D006073") and "disagree" in " ".join(data.account.notes)


def test_columns_can_be_set_and_other_entities_work(saved):
    path = saved("left,right,also\nMALAT1,Gout,x\nHOTAIR,Asthma,y\n")
    assert pairs_of(load_dataset(path, columns={"mirna": "left", "disease": "2"})) == {
        ("malat1", "gout"),
        ("hotair", "asthma"),
    }
    assert load_dataset(saved("Gout,aspirin\nAsthma,heparin\n")).mirnas == ("aspirin", "heparin")
    with pytest.raises(InputError, match=r"but .* has the columns 1 .left., 2 .right."):
        load_dataset(saved("left,right\na,b\n"), columns={"mirna": "nope"})


def test_hmdd40_layout(tmp_path, monkeypatch):
    (tmp_path / "hmdd40").mkdir()
    rows = 'code\tPMID\tmiRNA\tdisease\tdescription\nother\t35000001\thsa-mir-21\xa0\tLung\xa0Neoplasms\t"5 µM\n'
    (tmp_path / "hmdd40/alldata_v4.txt").write_text(rows + "other\t35000002\thsa-mir-1\tGout\tup\n", "latin-1")
    monkeypatch.setenv("MDA_JAX_DATA", str(tmp_path))
    data = load_dataset("hmdd40")
    assert pairs_of(data) == {("hsa-mir-21", "lung neoplasms"), ("hsa-mir-1", "gout")}
    assert len(data.account.hashes["hmdd40/alldata_v4.txt"]) == 64


@pytest.mark.parametrize("seed", range(15))
def test_random_data_round_trips_through_every_reader(saved, seed):
    rng = np.random.default_rng(seed)
    mirnas = [f"hsa-mir-{number}" for number in rng.choice(900, rng.integers(3, 9), replace=False) + 1]
    diseases = [
        f"D{at} {''.join(rng.choice([*'ab é,=<', chr(34)], 6))}z".replace("  ", "_")
        for at in range(rng.integers(9, 14))
    ]
    diseases = [" ".join(name.split()) for name in diseases]
    known = rng.random((len(mirnas), len(diseases))) < 0.4
    known[0, 0] = True
    expected = {(mirnas[i], diseases[j].lower()) for i, j in np.argwhere(known)}
    delimiter, encoding = rng.choice(list(",;\t")), rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])

    def write(rows, name="pairs.csv"):
        return saved(text(rows, delimiter).encode(encoding), name)

    long = [[mirna, disease, int(known[i, j])] for i, mirna in enumerate(mirnas) for j, disease in enumerate(diseases)]
    wide = [["", *diseases], *([mirna, *row] for mirna, row in zip(mirnas, known.astype(int).tolist(), strict=True))]
    lists = {
        "mirna_names": write(enumerate(mirnas, 1), "m.csv"),
        "disease_names": write(enumerate(diseases, 1), "d.csv"),
    }
    for data in (
        load_dataset(write([["mirna", "disease", "label"], *long])),
        load_dataset(write(long)),
        load_dataset(write(wide)),
        load_dataset(write(zip(*wide, strict=True))),
        load_dataset(write(known.astype(int).tolist()), **lists),
        load_dataset(saved(text(known.T.astype(float).tolist(), " ")), **lists),
        mda_jax.from_frame(pd.DataFrame(long, columns=["miRNA", "disease", "label"])),
        mda_jax.from_frame(pd.DataFrame(known, mirnas, diseases).T),
        mda_jax.from_frame(pd.DataFrame(known, mirnas, diseases).reset_index()),
        mda_jax.from_frame(pd.DataFrame(long, columns=["miRNA", "disease", "label"]).set_index(["miRNA", "disease"])),
        mda_jax.from_array(known, mirnas, diseases),
    ):
        assert data.shape == known.shape and pairs_of(data) == expected


def test_a_users_similarity_is_aligned_by_name(saved):
    matrix = ",GOUT,Stroke,asthma\nasthma,0.3,0.1,1\nGout,1,0.2,0.3\nStroke,0.2,1,0.1\n"
    pairs = saved("mirna,disease\na,Asthma\nb,Gout\nb,Other\n")
    similarity = load_dataset(pairs, disease_similarity=saved(matrix, "s.csv")).annotations.disease_similarity
    np.testing.assert_allclose(similarity, [[1, 0.3, np.nan], [0.3, 1, np.nan], [np.nan] * 3])


@pytest.mark.parametrize(
    "disguise", [lambda k: k, lambda k: k.round(2), np.sqrt, lambda k: np.where(np.tri(48) > 0, k, 0.5)]
)
def test_a_similarity_made_of_the_labels_is_refused(saved, small, disguise):
    def with_similarity(matrix):
        path = saved(pd.DataFrame(matrix, small.mirnas, small.mirnas).to_csv(), "s.csv")
        return mda_jax.from_array(
            small.known, small.mirnas, small.diseases, mirna_similarity=path, similarity_is_independent=True
        )

    leaky = with_similarity(disguise(interaction_kernel(small.known)))
    with pytest.raises(InputError, match="matches the interaction-profile kernel"):
        mda_jax.cross_validate(leaky, "knn")
    assert "warning" in mda_jax.cross_validate(leaky, "knn", features="all_known").summary
    assert mda_jax.cross_validate(with_similarity(np.random.default_rng(0).random((48, 48))), "knn").summary["models"]


def test_phenotype_similarity_is_the_cosine_of_tf_idf(saved):
    table = saved("symptom,disease,count\npain,Gout,2\ncough,Gout,1\ncough,Asthma,5\nfall,Stroke,1\n", "p.csv")
    data = load_dataset(saved("mirna,disease\na,Asthma\nb,Gout\nb,Other\n"), phenotypes=table)
    cough, pain = np.log(3 / 2), 2 * np.log(3)
    np.testing.assert_allclose(
        data.annotations.phenotype_similarity[0], [1, cough / np.hypot(cough, pain), np.nan], rtol=1e-6
    )


@pytest.mark.parametrize(
    ("file", "shape", "n_pairs"),
    [
        ("samples/hmdd20_raw.txt.gz", (578, 380), 6441),
        ("samples/hmdd40_subset.csv", (728, 883), 13_510),
        ("data/hmdd32_full/causal_info.xlsx", (1206, 893), 18_731),
        ("data/hmdd32_full/alldata.xlsx", (1206, 894), 18_732),
        ("samples/bare_matrix/matrix.csv", (495, 383), 5430),
    ],
)
def test_real_files_load_with_no_settings(samples, file, shape, n_pairs):
    path = samples.parent / file
    lists = {f"{side}_names": str(path.with_name(f"{side}s.csv")) for side in ("mirna", "disease") if "bare" in file}
    data = load_dataset(path, **lists)
    assert (data.shape, data.known.sum()) == (shape, n_pairs)


@pytest.mark.parametrize(("name", "shape", "n_pairs"), [("hmdd20", (495, 383), 5430), ("hmdd32", (788, 374), 8968)])
def test_benchmarks_are_as_published(samples, name, shape, n_pairs):
    data = load_dataset(name, phenotypes=str(samples / "disease_symptoms.tsv.gz"))
    assert (data.shape, data.known.sum()) == (shape, n_pairs)
    assert np.isfinite(data.annotations.phenotype_similarity.diagonal()).sum() > 300
