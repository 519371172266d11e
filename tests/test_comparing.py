"""From finished evaluations to a paper's tables and figures."""

import csv
import json
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mda_jax

HOSTILE = r"[a]_50% & $x^2$ \input{x} <b>|#~ λΩ"
FORMAT_1 = Path(__file__).parent / "fixtures/format1/evaluation"


def noisy(size, seed=0):
    def scores(train):
        counts = np.log(np.outer(train.known.sum(axis=1) + 0.5, train.known.sum(axis=0) + 0.5))
        return counts + size * np.random.default_rng(seed).normal(size=train.shape)

    return scores


@pytest.fixture(scope="module")
def result(small):
    return mda_jax.cross_validate(small, {HOSTILE: noisy(0.3), "=noise": noisy(100)}, folds=3)


def test_one_folds_comparison_is_scipys_paired_t_test_over_its_diseases():
    result = mda_jax.cross_validate(mda_jax.load_dataset("demo"), {"noisy": noisy(1)}, split="time")
    [comparison] = result.comparisons("ranking.map")
    first, second = (list(result.record.results[name][0].precisions["ranking"].values()) for name in comparison.models)
    expected = stats.ttest_rel(first, second)
    assert comparison.diseases == len(first) and comparison.difference == pytest.approx(
        np.mean(first) - np.mean(second)
    )
    assert stats.t.isf(comparison.p / 2, expected.df) == pytest.approx(expected.statistic, rel=0.1)
    assert comparison.high - comparison.low == pytest.approx(np.ptp(expected.confidence_interval()), rel=0.1)


def test_equally_good_models_are_seldom_told_apart_and_a_bad_one_always_is(small):
    models = {f"twin{seed}": noisy(1, seed) for seed in range(12)} | {"bad": lambda train: -noisy(0)(train)}
    comparisons = mda_jax.cross_validate(small, models, folds=3).comparisons()
    twins = [own for own in comparisons if all(name.startswith("twin") for name in own.models)]
    assert len(comparisons) == 14 * 13 / 2 and not any(own.is_beyond_noise for own in twins)
    assert all(own.p_corrected == min(1, 91 * own.p) and own.is_beyond_noise == (own.low > 0) for own in comparisons)
    assert np.mean([own.p < 0.05 for own in twins]) < 0.15
    assert all(own.is_beyond_noise and own.low > 0 for own in comparisons if own.models[1] == "bad")


def test_joined_runs_equal_one_run_of_all_their_models(cli):
    base = "--config=demo", "--config.protocol.folds=2"
    for name, models in (("both", "knn,rls"), ("first", "knn"), ("second", "rls")):
        assert cli(*base, f"--config.model={models}", f"--workdir={name}")[0] == 0
    outputs = "--output=t.csv", "--tests=p.md", "--plot=roc.svg", "--workdir=joined"
    status, output, notes = cli("compare", "first", "second", *outputs)
    assert status == 0 and "corrected p" in output and "has the highest novel map" in notes
    expected = json.loads(Path("both/metrics.json").read_text())
    assert json.loads(Path("joined/metrics.json").read_text()) == expected
    table = pd.read_csv("t.csv", index_col="model")
    assert table.loc["rls", "novel.map"] == pytest.approx(expected["models"]["rls"]["novel"]["map"]["mean"])
    assert table["novel.map"].is_monotonic_decreasing and len(Path("p.md").read_text().splitlines()) == 7
    assert f"knn, AUROC {expected['models']['knn']['balanced']['auroc']['mean']:.3f}" in Path("roc.svg").read_text()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--output=t.docx"], "must end in"),
        (["--metrics=novel.mAP"], "novel.map"),
        (["--by=balanced.auroc"], "are not tested"),
        (["--plot=a.pdf", "--kind=recall", "--view=balanced"], "no view"),
        (["--kind=pr"], "Add --plot"),
        (["absent"], "There is no run"),
        ([FORMAT_1], "0.1.0"),
        ([FORMAT_1.parent / "fusion"], "task=predict"),
    ],
)
def test_a_mistake_in_compare_is_named_and_writes_nothing(cli, result, flags, message):
    result.save("run")
    status, output, errors = cli("compare", "run", "--tests=tests.md", *flags)
    assert (status, output) == (2, "") and message in errors and not Path("tests.md").exists()


def test_other_splits_or_other_data_are_refused(small, result):
    later = replace(small, records=small.records._replace(pmid=small.records.pmid + 1))
    for data, options, message in [
        (small, {"folds": 2}, "protocol.folds is 3 in one and 2"),
        (small, {"seed": 1}, "seed is 0"),
        (small, {"features": "all_known"}, "protocol.features"),
        (later, {}, "their data"),
    ]:
        with pytest.raises(mda_jax.InputError, match=message):
            mda_jax.compare(result, mda_jax.cross_validate(data, "popularity", **{"folds": 3} | options))


def test_namesakes_are_kept_apart_and_named_diseases_need_not_agree(small, result):
    other = mda_jax.cross_validate(
        small, {"=noise": noisy(50), HOSTILE: noisy(0.3)}, folds=3, diseases=small.diseases[:3]
    )
    assert list(mda_jax.compare(result, other).figures.models) == [
        HOSTILE,
        "=noise (run 1)",
        "=noise (run 2)",
        "popularity",
    ]
    assert len(other.plot("diseases").axes[0].get_yticklabels()) == len(other.figures.per_disease["popularity"]) > 0


def test_joining_neither_loses_a_model_nor_lists_one_twice(small):
    a, b, c, d = (mda_jax.cross_validate(small, {"mine": noisy(1, seed)}, folds=2) for seed in range(4))
    assert len(mda_jax.compare(a, b, mda_jax.compare(c, d)).figures.models) == 4 + 1
    assert len(mda_jax.compare(a, a, b, mda_jax.compare(a, b)).figures.models) == 2 + 1


def test_an_evaluation_is_saved_whole_and_becomes_a_frame(small, tmp_path):
    grid = {"mine.option": [np.int64(3), object]}
    result = mda_jax.cross_validate(
        small, {"mine": lambda train, option: noisy(1)(train)}, grid=grid, folds=2, repeats=2
    )
    result.save(tmp_path / "run")
    assert mda_jax.Evaluation.load(tmp_path / "run") == result
    rows = result.to_frame().query("model == 'mine' and view == 'novel' and metric == 'map'")
    assert rows[["repeat", "fold"]].to_numpy().tolist() == [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert rows.value.mean() == pytest.approx(result.mean("mine", "novel.map"))


def test_an_evaluation_of_the_first_release_opens_with_its_figures(tmp_path):
    old = mda_jax.compare(FORMAT_1)
    saved = json.loads((FORMAT_1 / "metrics.json").read_text())
    assert old.summary["models"] == saved["models"] and old.summary["versus_popularity"] == saved["versus_popularity"]
    old.save(tmp_path / "again")
    assert "cannot be tested" in (tmp_path / "again/report.html").read_text()


def test_names_stay_text_in_every_table(result, tmp_path):
    for suffix in ("tex", "md", "csv"):
        result.write_table(tmp_path / f"table.{suffix}")
    expected = r"{[}a{]}\_50\% \& \$x\textasciicircum{}2\$ \textbackslash{}input\{x\} \textless{}b\textgreater{}"
    assert expected in (tmp_path / "table.tex").read_text()
    assert r"| \[a\]\_50% \& \$x^2\$ \\input{x} \<b\>\|#\~ λΩ |" in (tmp_path / "table.md").read_text()
    assert {row[0] for row in csv.reader((tmp_path / "table.csv").open())} == {
        "model",
        HOSTILE,
        "'=noise",
        "popularity",
    }


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex on PATH")
def test_the_latex_compiles(result, tmp_path):
    result.write_table(tmp_path / "table.tex")
    result.write_comparisons(tmp_path / "tests.tex")
    body = r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{table}\input{tests}\end{document}"
    (tmp_path / "paper.tex").write_text(body)
    subprocess.run(["pdflatex", "-halt-on-error", "paper"], cwd=tmp_path, check=True, capture_output=True)


def test_a_leak_is_marked_in_every_table(small, tmp_path):
    leaky = mda_jax.cross_validate(small, "knn", folds=2, features="all_known")
    for name in ("table.tex", "table.md", "table.csv"):
        leaky.write_table(tmp_path / name)
        assert "visible to the features" in (tmp_path / name).read_text()


@pytest.mark.parametrize("kind", ["roc", "pr", "recall"])
def test_a_legend_has_every_model_and_covers_no_data(result, kind):
    figure = result.plot(kind)
    figure.draw_without_rendering()
    [legend], [axes] = figure.legends, figure.axes
    assert len(legend.get_texts()) == 3 and not legend.get_window_extent().overlaps(axes.get_tightbbox())
