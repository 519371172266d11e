"""known, explain, prioritise, panel, enrich and the rest, on pairs small enough to check by hand."""

import csv
import io
import itertools
import re
import shlex
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mda_jax
from mda_jax.analysis.panel_trial import try_panels
from mda_jax.analysis.reports import direction
from mda_jax.analysis.stratified import false_discovery_rates, strata_of, stratified_test
from mda_jax.readers.public.registry import SOURCES

REPORTS = """miRNA,disease,pmid,year,category,causal,description
hsa-mir-21,Lung Neoplasms,21000001,2010,tissue_expression_up,yes,Raised in tumours.
hsa-mir-21,NSCLC,25000001,2014,tissue_expression_up,no,Raised again.
hsa-mir-34a,NSCLC,26000001,2015,tissue_expression_down,no,Lost.
hsa-mir-1-1,Heart Failure,22000001,2011,other,no,In muscle.
hsa-mir-208a,Heart Failure,22000001,2011,other,no,In muscle.
hsa-mir-21,Heart Failure,23000001,2012,other,no,In fibrosis.
hsa-mir-155,Asthma,24000001,2013,other,no,In airways.
hsa-mir-155,Gout,24000002,2013,other,no,In joints.
hsa-mir-155,Lung Neoplasms,30000001,2018,genetics_knock down_promote,yes,Needed.
hsa-mir-146a,Asthma,24000001,2013,other,no,In airways.
hsa-mir-146a,Gout,30000002,2018,other,no,In joints.
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    data = mda_jax.from_frame(pd.read_csv(io.StringIO(REPORTS)))
    mda_jax.save_run(mda_jax.fit(data, "popularity"), folder := tmp_path_factory.mktemp("run"))
    return folder


@pytest.fixture
def ask(cli, run):
    def rows(command, *flags):
        status, output, errors = cli(command, f"--run={run}", "--format=tsv", *flags)
        assert status == 0, errors
        return list(csv.DictReader(io.StringIO(output), delimiter="\t"))

    return rows


def test_known_has_the_narrower_forms_and_the_latest_first(ask):
    rows = ask("known", "--disease=lung cancer")
    assert [(row["year"], row["direction"], row["causal"]) for row in rows] == [
        ("2018", "", "yes"),
        ("2015", "down", ""),
        ("2014", "up", ""),
        ("2010", "up", "yes"),
    ]
    assert (rows[1]["disease"], rows[1]["pmid"], rows[1]["sentence"]) == ("NSCLC", "26000001", "Lost.")
    assert len(ask("known", "--mirna=miR-21-5p")) == 3 and len(ask("known", "--disease=Lung Diseases")) == 6
    assert (
        direction("down-regulated") == "down" and direction("tissue_expression_up | tissue_expression-down") == "both"
    )


SCREEN = [
    ("hsa-miR-208a-3p", -1.5, 0.001),
    ("hsa-miR-21-5p", 2.0, 0.002),
    ("hsa-miR-34a-5p", 0.7, 0.003),
    ("hsa-miR-146a-5p", 0.6, 0.04),
    ("hsa-miR-1-3p", 0.1, 0.05),
    ("spike-in", 3.0, 0.001),
    ("hsa-miR-155-3p", 0.0, np.nan),
]
TOOLS = {
    "DESeq2": lambda f: (
        f.set_axis(["log2FoldChange", "padj"], axis=1).assign(baseMean=9.5, pvalue=1e-9).to_csv(na_rep="NA")
    ),
    "edgeR": lambda f: f.set_axis(["logFC", "FDR"], axis=1).assign(PValue=1e-9).to_csv(sep="\t", index_label=False),
    "limma": lambda f: (
        f.set_axis(["logFC", "adj.P.Val"], axis=1).assign(B=1).to_csv(sep=";", decimal=",", index_label="ID")
    ),
}


@pytest.mark.parametrize("tool", TOOLS)
def test_prioritise_accounts_for_every_row(ask, tool):
    Path("screen.txt").write_text(TOOLS[tool](pd.DataFrame(SCREEN).set_index(0).rename_axis(None)))
    rows = ask("prioritise", "--disease=lung cancer", "--table=screen.txt")
    assert [(row["rank"], row["input"], row["status"], row["direction_agrees"]) for row in rows] == [
        ("1", "hsa-miR-146a-5p", "offered", ""),
        ("2", "hsa-miR-208a-3p", "offered", ""),
        ("", "hsa-miR-21-5p", "already reported", "yes (2 up, 0 down)"),
        ("", "hsa-miR-34a-5p", "already reported", "no (0 up, 1 down)"),
        ("", "hsa-miR-1-3p", "not significant", ""),
        ("", "hsa-miR-155-3p", "not significant", ""),
        ("", "spike-in", "not recognised", ""),
    ]
    assert rows[2]["papers"] == "25000001; 21000001" and {"-1.5", "'-1,5"} & set(rows[1].values())
    assert float(rows[0]["chance"]) > float(rows[1]["chance"]) > 0
    strict = ask("prioritise", "--disease=lung cancer", "--table=screen.txt", "--padj=0.06", "--lfc=1")
    assert [row["input"] for row in strict if row["rank"]] == ["hsa-miR-208a-3p"]


@pytest.mark.parametrize(
    "text", ["miR-146a\nmiR-21\n", "miRNA\nmiR-146a\nmiR-21\n", "hits\nmiR-146a\nmiR-21", "miR-146a, miR-21"]
)
def test_a_plain_list_is_a_screen(ask, text):
    Path("list.txt").write_text(text)
    assert [row["status"] for row in ask("prioritise", "--disease=D008175", "--table=list.txt")] == [
        "offered",
        "already reported",
    ]


@pytest.mark.parametrize("header", ["pvalue", "score"])
def test_other_numbers_need_a_decision_whose_remedy_works(cli, ask, run, header):
    Path("screen.csv").write_text(f"miRNA,{header}\nmiR-146a,0.01\nmiR-1,0.7\n")
    flags = "--disease=lung cancer", "--table=screen.csv"
    status, _, errors = cli("prioritise", f"--run={run}", *flags)
    rows = ask("prioritise", *flags, *shlex.split(re.search("`(.*?)`", errors)[1]))
    assert status == 2 and [row["status"] for row in rows] == ["offered", "not significant"]


def test_a_panel_gives_the_likeliest_and_the_most_specific(ask, run):
    first, *others = ask("panel", "--mirnas=miR-1,miR-208a,miR-21,junk", "--order=specificity")
    assert first["disease"] == "Heart Failure" and first["mirnas"].startswith(
        "hsa-mir-1-1 (PMID 22000001); hsa-mir-208a"
    )
    assert {row["disease"] for row in others} == {"Lung Neoplasms", "NSCLC"}
    notes = " ".join(mda_jax.panel(mda_jax.load_run(run), ["miR-1", "junk"]).notes)
    assert (
        "no diagnosis" in notes
        and "Not in the data: junk" in notes
        and "most specific (--order=specificity): Heart" in notes
    )


def test_panels_of_later_papers_find_their_disease(public_data):
    count, figures = try_panels(mda_jax.load_dataset("hmdd32_full"), 28_000_000)
    ours, hypergeometric, popularity = (
        figures[name].mean_reciprocal_rank for name in ("panel", "hypergeometric", "popularity")
    )
    assert count > 250 and ours > max(0.21, 2 * hypergeometric, popularity)


def test_explain_a_new_pair_and_a_known_one(ask):
    new = {row["item"]: row["detail"] for row in ask("explain", "--disease=lung cancer", "--mirna=miR-146a")}
    assert (new["status"], new["rank"]) == ("new", "1 of 3 new candidates") and new["chance"].endswith("%")
    old = ask("explain", "--disease=lung cancer", "--mirna=miR-21")
    assert [row["pmids"] for row in old if row["section"] == "report"] == ["25000001", "21000001"]
    assert old[0]["detail"].startswith("reported for this disease") and old[2]["detail"].startswith("none")


def test_targets_arms_and_mirnas_that_only_mirbase_has(public_data):
    prediction = mda_jax.fit(mda_jax.from_frame(pd.read_csv(io.StringIO(REPORTS))), "popularity")
    rows = mda_jax.explain(prediction, "heart failure", "miR-155").rows
    assert {row["item"]: row["detail"] for row in rows}["MirGeneDB"].startswith("accepted")
    targets = [row for row in rows if row["section"] == "target"]
    shared = [int((re.findall(r"target of (\d+)", row["detail"]) or [0])[0]) for row in targets]
    assert (
        shared == sorted(shared, reverse=True)
        and shared[0] > 0 == shared[-1]
        and "SOCS1" in [row["item"] for row in targets]
    )
    assert any(row["section"] == "pathway" and "SOCS1" in row["detail"] for row in rows)
    rows = mda_jax.prioritise(prediction, "heart failure", ["miR-6800-3p", "miR-146a-3p", "mmu-miR-146a"]).rows
    assert [(row["status"], row["mature_names"]) for row in rows] == [
        ("offered", "hsa-miR-146a-3p"),
        ("offered", "hsa-miR-6800-3p"),
        ("not recognised", ""),
    ]
    assert "miRBase v22 (Kozomara et al. 2019)" in mda_jax.methods(prediction)


def test_the_stratified_test_equals_a_count_of_every_redraw():
    rng = np.random.default_rng(0)
    members, strata, chosen = (
        rng.random((6, 11)) < 0.4,
        np.repeat([0, 1], [5, 6]),
        np.isin(np.arange(11), [0, 1, 5, 6, 7]),
    )
    draws = itertools.product(itertools.combinations(range(5), 2), itertools.combinations(range(5, 11), 3))
    hits = np.array([members[:, [*first, *second]].sum(axis=1) for first, second in draws])
    expected, p = stratified_test(members, chosen, strata)
    assert expected == pytest.approx(hits.mean(axis=0)) and p == pytest.approx(
        (hits >= members[:, chosen].sum(axis=1)).mean(axis=0)
    )
    assert false_discovery_rates(p) == pytest.approx(stats.false_discovery_control(p))
    assert strata_of(np.array([1, 100, 1, 99, 98, 97, 96, 1, 1])).tolist() == [1, 0, 1, 0, 0, 0, 0, 1, 1]


def test_fame_alone_enriches_nothing_but_a_real_set_is_found():
    prediction = mda_jax.fit(mda_jax.load_dataset("demo"), "popularity")
    data = prediction.data
    famous = [data.mirnas[row] for row in np.argsort(-data.known.sum(axis=1))[:20]]
    assert min(term.fdr for term in mda_jax.enrich(prediction, ["diseases"], mirnas=famous).terms) > 0.5
    column = np.argsort(data.known.sum(axis=0))[-20]
    [best, *_] = mda_jax.enrich(
        prediction, ["diseases"], mirnas=[data.mirnas[row] for row in np.flatnonzero(data.known[:, column])]
    ).terms
    assert best.name == data.diseases[column] and best.fdr < 1e-4


def test_enrich_takes_a_screen_and_its_background(cli, run):
    Path("screen.csv").write_text("miRNA,padj\nmiR-1,0.01\nmiR-208a,0.02\nmiR-155,0.9\nmiR-146a,0.9\n")
    status, output, notes = cli(
        "enrich", f"--run={run}", "--mirnas=screen.csv", "--background=screen.csv", "--sets=diseases"
    )
    assert (
        status == 0
        and "2 tested against a background of 4" in notes
        and re.search(r"Heart Failure +2 +2 +1.0 +2.0 +0.17", output)
    )


def test_a_figure_a_paragraph_and_a_page(cli, run):
    for name in ("list.svg", "list.pdf"):
        assert cli("rank", f"--run={run}", "--disease=gout", f"--output={name}")[0] == 0
    assert {"hsa-mir-21", "Chance of being reported within two years"} <= {
        node.text for node in ET.parse("list.svg").iter()
    }
    assert Path("list.pdf").read_bytes().startswith(b"%PDF")
    assert "trained on 11 associations between 6 miRNA names" in cli("methods", f"--run={run}")[1]
    assert cli("page", f"--run={run}")[0] == 0 and "blob-index" in Path("mirna_report.html").read_text()


def test_without_a_run_the_first_question_trains_and_the_next_reuses(cli, monkeypatch, tmp_path):
    monkeypatch.setattr("mda_jax.tasks.default_run.user_cache_path", lambda _: tmp_path)
    assert "is not in MDA_JAX_DATA" in cli("known", "--disease=gout")[2] and not list(tmp_path.glob("runs/*"))
    monkeypatch.setitem(SOURCES, "hmdd", SOURCES["demo"])
    first, second = cli("rank", "--disease=SIM0003"), cli("rank", "--disease=SIM0003")
    assert first[:2] == second[:2] and first[0] == 0 and "Training" in first[2] and "Training" not in second[2]
    made, copied = (cli("page", f"--output={tmp_path / name}")[2] for name in ("made.html", "copied.html"))
    assert "Working out" in made and "Working out" not in copied
    assert (tmp_path / "made.html").read_bytes() == (tmp_path / "copied.html").read_bytes()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda found: mda_jax.enrich(found, mirnas="miR-21"), "list of names"),
        (lambda found: mda_jax.plot_shortlist(mda_jax.rank(found, "gout"), "figure"), "must end in"),
        (lambda found: mda_jax.load_dataset("demo", add="demo#keep=x<1"), "data.keep is for a file"),
        (lambda found: mda_jax.load_dataset("demo", lists="split"), "data.lists is for a file"),
        (lambda found: mda_jax.from_frame(pd.read_csv(io.StringIO(REPORTS.replace("yes", "banana")))), "banana"),
    ],
)
def test_what_would_be_misread_or_ignored_is_refused(run, call, message):
    with pytest.raises(ValueError, match=message):
        call(mda_jax.load_run(run))


def test_a_panel_trial_refuses_the_inner_splits_that_it_would_ignore(cli):
    status, _, errors = cli("--config=panel_time", "--config.protocol.inner=true")
    assert status and "protocol.inner means nothing" in errors


def test_a_candidate_that_a_sentence_names_is_flagged_with_its_paper():
    reports = pd.read_csv(io.StringIO(REPORTS.replace("Lost.", "Lost with miR-146a but not miR-1460.")))
    prediction = mda_jax.fit(mda_jax.from_frame(reports), "popularity")
    for answer in (
        mda_jax.rank(prediction, "lung cancer"),
        mda_jax.explain(prediction, "NSCLC", "miR-146a"),
        mda_jax.prioritise(prediction, "NSCLC", ["hsa-miR-146a_st"]),
    ):
        assert any(note.endswith("names hsa-mir-146a (PMID 26000001).") for note in answer.notes)
    assert not any("Read first" in note for note in mda_jax.rank(prediction, "heart failure").notes)


@pytest.mark.parametrize(("typed", "meant"), [("lung cancr", "Lung Neoplasms"), ("astma", "Asthma")])
def test_a_slip_gets_the_right_suggestion(run, typed, meant):
    with pytest.raises(ValueError, match=f"Did you mean: {meant}"):
        mda_jax.rank(mda_jax.load_run(run), typed)
