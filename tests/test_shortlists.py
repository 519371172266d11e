import csv
import io
import json
import shutil
import subprocess
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest
from conftest import HOSTILE_DISEASE, HOSTILE_MIRNA
from scipy import stats

import mda_jax
from mda_jax.analysis.ordering import falling_order
from mda_jax.evaluation.protocol import FoldId, Protocol

pytestmark = pytest.mark.xdist_group("named run")


@pytest.fixture
def prediction(named_run):
    return mda_jax.load_run(named_run)


def by_mirna(prediction, disease, **options):
    return {row["mirna"]: row for row in mda_jax.rank(prediction, disease, top=100, **options).rows}


def test_saved_scores_are_plain_and_reproducible(named_run, prediction):
    with np.load(named_run / "scores.npz", allow_pickle=False) as saved:
        assert saved["scores"].shape == saved["known"].shape == (len(saved["mirnas"]), len(saved["diseases"]))
        np.testing.assert_allclose(prediction.rescore(), saved["scores"], atol=1e-4)
    np.testing.assert_allclose(sum(prediction.contributions.values()), prediction.scores, atol=0.02)


@pytest.mark.parametrize(
    ("query", "disease"),
    [
        ("breast cancer", "Breast Neoplasms"),
        ("hepatocellular carcinoma", "Carcinoma, Hepatocellular"),
        ("Alzheimer's", "Alzheimer Disease"),
        ("D008175", "Lung Neoplasms"),
        ("LUNG  cancer", "Lung Neoplasms"),
    ],
)
def test_everyday_names_are_matched_openly(prediction, query, disease):
    shortlist = mda_jax.rank(prediction, query)
    assert shortlist.rows[0]["disease"] == disease and f"matched {disease}" in shortlist.notes[0]
    assert ("are pooled with it" in shortlist.notes[0]) == disease.startswith("Lung")


def test_candidates_say_whether_they_are_really_new(prediction):
    rows = by_mirna(prediction, "Lung Neoplasms", status="all")
    assert not {"hsa-mir-21", "hsa-mir-16-1", "hsa-mir-16-2", "hsa-mir-31"} & rows.keys()
    assert len({"hsa-mir-9-1", "hsa-mir-9-2"} & rows.keys()) == 1
    assert rows["hsa-mir-200b"]["status"].startswith("reported for a narrower disease: Carcinoma, Non-Small")
    assert by_mirna(prediction, "Lung Neoplasms").keys() == {name for name in rows if rows[name]["status"] == "new"}
    notes = mda_jax.rank(prediction, "Lung Neoplasms").notes
    assert "Left out: 6 already reported under any name; 3 reported for a narrower disease." in notes[0]
    assert "Not consulted (not in MDA_JAX_DATA): dbDEMC" in " ".join(notes) and "miRBase is missing" in " ".join(notes)
    narrower = by_mirna(prediction, "NSCLC", status="all")
    assert narrower["hsa-mir-10b"]["status"].startswith("reported for a parent disease")
    assert narrower["hsa-mir-122"]["status"] == "new"
    assert narrower["hsa-mir-200a"]["related_mirnas_known_here"].startswith("hsa-mir-200b (PMID")
    scores = [row["score"] for row in rows.values()]
    assert scores == sorted(scores, reverse=True)


def test_the_table_of_all_lists_has_one_list_for_every_name(named_run, prediction):
    table = pd.read_csv(named_run / "candidates.tsv", sep="\t")
    lists = table.groupby("disease").mirna.agg(lambda names: [name.removeprefix("'") for name in names])
    assert lists["Lung Cancer"] == lists["Lung Neoplasms"] == list(by_mirna(prediction, "lung cancer"))
    assert set(table.status) == {"new"}


def test_support_comes_with_its_base_rate_and_coverage(prediction):
    rows = by_mirna(prediction, "Lung Neoplasms", status="all")
    assert {name for name, row in rows.items() if row["in_lab.csv"] == "supported"} == {"hsa-mir-126", "hsa-mir-221"}
    assert rows["hsa-mir-122"]["in_lab.csv"] == "not supported"
    [support] = mda_jax.rank(prediction, "Lung Neoplasms", top=2, status="all").support
    assert support.base_rate == 2 / len(rows) and support.popularity_hits == 1
    assert {row["in_lab.csv"] for row in by_mirna(prediction, "Asthma").values()} == {"disease not covered"}


def test_specificity_discounts_fame():
    prediction = mda_jax.fit(mda_jax.load_dataset("demo"), "rls")
    firsts = {
        order: {
            mda_jax.rank(prediction, name, top=1, order=order).rows[0]["mirna"] for name in prediction.data.diseases
        }
        for order in ("score", "specificity")
    }
    assert len(firsts["specificity"]) > len(firsts["score"])
    assert 0 < prediction.track_record.overall.chance < prediction.track_record.overall.popularity < 20


def test_a_mesh_disease_outside_the_data_is_answered(prediction):
    shortlist = mda_jax.rank(prediction, "small cell lung cancer", top=5)
    assert "no known miRNA" in shortlist.notes[0]
    assert [row["disease"] for row in shortlist.rows] == ["Small Cell Lung Carcinoma"] * 5


def test_rank_by_mirna(cli, named_run):
    status, output, errors = cli("rank", f"--run={named_run}", "--mirna=miR-21-5p", "--format=tsv")
    rows = list(csv.DictReader(io.StringIO(output), delimiter="\t"))
    assert status == 0 and "matched hsa-mir-21" in errors and "pairs.tsv" in errors
    assert {row["disease"] for row in rows} == {"Alzheimer Disease", "Asthma"}
    assert [row["rank"] for row in rows] == ["1", "2"] and float(rows[0]["score"]) >= float(rows[1]["score"])


def test_a_locus_that_does_not_exist_is_not_guessed(prediction):
    with pytest.raises(mda_jax.InputError, match="No miRNA"):
        mda_jax.rank(prediction, mirna="miR-17-92")


def test_rank_does_not_import_the_slow_libraries(named_run):
    code = f"""
import sys
from mda_jax.cli.main import main
assert main(["rank", {f"--run={named_run}"!r}, "--disease=asthma"]) == 0
assert not {{"jax", "gensim", "scipy", "networkx", "matplotlib"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)


def test_hostile_names_stay_text(cli, named_run):
    ask = "rank", f"--run={named_run}", f"--mirna={HOSTILE_MIRNA}"
    assert cli(*ask, "--output=list.xlsx")[0] == 0
    cell = openpyxl.load_workbook("list.xlsx")["Results"]["B2"]
    assert (cell.value, cell.data_type) == (HOSTILE_MIRNA, "s")
    assert "exists already" in cli(*ask, "--output=list.xlsx")[2]
    for text in (cli(*ask, "--format=tsv")[1], (named_run / "candidates.tsv").read_text()):
        assert "\t'=1+1\t" in text and "\t=" not in text
    assert "[bold]" in cli("rank", f"--run={named_run}", f"--disease={HOSTILE_DISEASE}")[1]
    assert cli("enrich", f"--run={named_run}", f"--disease={HOSTILE_DISEASE}", "--plot=plot.png")[0] == 0


def test_graphml_has_the_shortlist_and_the_pairs_behind_it(cli, named_run, prediction):
    assert cli("rank", f"--run={named_run}", "--disease=D008175", "--top=6", "--output=near.graphml")[0] == 0
    graph, data = nx.read_graphml("near.graphml"), prediction.data
    kinds = []
    for *ends, kind in graph.edges(data="kind"):
        names = {graph.nodes[end]["kind"]: graph.nodes[end]["name"] for end in ends}
        rows, columns = (
            data.mirna_identity.rows_named(names["miRNA"]),
            data.disease_identity.columns_meant(names["disease"]),
        )
        assert data.known[np.ix_(rows, columns)].any() == (kind == "known")
        kinds.append(kind)
    assert kinds.count("predicted") == 6 < len(kinds)


def test_among_equally_famous_mirnas_enrichment_is_fishers_exact_test(tmp_path):
    names = [f"hsa-mir-{number}" for number in range(1, 21)]
    prediction = mda_jax.fit(mda_jax.from_array([[1, 0]] * 20, names, ["Gout", "Asthma"]), "popularity")
    sets = {"near": names[:3] + names[-1:], "far": names[4:9]}
    (tmp_path / "own.gmt").write_text("".join("\t".join([name, "", *members]) + "\n" for name, members in sets.items()))
    (near, far), notes = mda_jax.enrich(mda_jax.rank(prediction, "Asthma", top=20), [str(tmp_path / "own.gmt")])
    assert near.p == far.p == pytest.approx(1) and "background of 20" in notes[0]
    (near, far), _ = mda_jax.enrich(prediction, [str(tmp_path / "own.gmt")], mirnas=names[:5])
    assert near.p == pytest.approx(stats.fisher_exact([[3, 2], [1, 14]], alternative="greater").pvalue)
    assert (near.fdr, far.fdr) == pytest.approx((2 * near.p, far.p))


def rewrite_manifest(folder, **changes):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize(
    ("harm", "query", "cause"),
    [
        (lambda run: None, "brest cancer", "Did you mean: Breast Neoplasms"),
        (lambda run: None, "qqqq", "No disease"),
        (shutil.rmtree, "asthma", "There is no run"),
        (lambda run: (run / "scores.npz").write_bytes(b"PK"), "asthma", "scores.npz is missing or damaged"),
        (lambda run: (run / "dataset.json").unlink(), "asthma", "dataset.json is missing or damaged"),
        (lambda run: (run / "manifest.json").write_text("[]"), "asthma", "manifest.json is missing or damaged"),
        (lambda run: rewrite_manifest(run, format_version=99), "asthma", "newer"),
    ],
)
def test_trouble_gets_a_clear_message(cli, named_run, harm, query, cause):
    harm(Path(shutil.copytree(named_run, "copy")))
    status, output, errors = cli("rank", "--run=copy", f"--disease={query}")
    assert (status, output, errors.count("\n")) == (2, "", 1) and cause in errors


def test_case_studies_and_enrichment_on_real_data(cli, public_data):
    assert cli("--config=predict", "--config.model=popularity", "--config.data.source=hmdd20", "--workdir=run")[0] == 0
    rows = list(csv.DictReader(io.StringIO(cli("case-studies", "--run=run", "--format=tsv")[1]), delimiter="\t"))
    assert len(rows) == 18 and rows[0]["database"] == "dbDEMC" and 75 < int(rows[0]["base rate"][:-1]) < 90
    assert "hsa-miR-" in cli("rank", "--run=run", "--disease=lung cancer", "--format=tsv")[1]
    assert "HALLMARK_" in cli("enrich", "--run=run", "--disease=lung cancer", "--sets=functions")[1]


def test_the_track_record_equals_a_count_by_hand():
    """m1 to m30 each have a disease of their own. m1 to m20 also have B, so they are the top 20 for A and C."""
    earlier = [(f"m{n}", f"own {n}") for n in range(1, 31)] + [(f"m{n}", "B") for n in range(1, 21)]
    earlier += [("m31", "A"), ("m32", "C")]
    later = [("m1", "A"), ("m2", "A"), ("m25", "A"), ("m3", "C"), ("unheard of", "C"), ("m31", "A")]
    rows = [(*pair, 2010) for pair in earlier] + [(*pair, 2020) for pair in later]
    data = mda_jax.from_frame(pd.DataFrame(rows, columns=["mirna", "disease", "year"]))
    prediction = mda_jax.fit(data, "popularity")
    record = prediction.track_record
    assert (record.cut, record.years) == (2010, 10) and [band.diseases for band in record.by_band] == [32, 1, 0, 0]
    rare = record.by_band[0]
    assert rare.score == rare.popularity == 3 / 32 and record.overall.score == 3 / 33
    assert rare.chance == pytest.approx(20 * (3 / 31 + 1 / 31) / 32)
    assert "for the 32 diseases with 1 to 5 known miRNAs held 0.1 pairs" in " ".join(
        mda_jax.rank(prediction, "A").notes
    )


def test_a_short_list_is_not_counted_as_twenty(cases):
    data = mda_jax.load_dataset(cases / "short_lists.csv")
    record = mda_jax.fit(data, "popularity").track_record
    split = Protocol(split="time", cut=record.cut).make_split(data, 0, FoldId())
    assert record.overall.score == pytest.approx(split.positives.sum() / split.train.shape[1])


@pytest.mark.parametrize("n_values", [1, 3, 1000])
def test_equal_scores_keep_their_order(n_values):
    values = np.random.default_rng(0).integers(n_values, size=500).astype("f")
    assert falling_order(values).tolist() == sorted(range(500), key=lambda at: -values[at])
