"""`task=evaluate`: several models on identical splits."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ml_collections import ConfigDict

from mda_jax import parallel
from mda_jax.evaluation.jobs import Experiment, Progress, checked, run_jobs
from mda_jax.evaluation.summary import Results, summarise
from mda_jax.report import plots
from mda_jax.report.page import write_results_page
from mda_jax.report.tables import TextTable, evaluation_tables, protocol_in_words
from mda_jax.runs import RunWriter, write_json
from mda_jax.tasks.start import open_run, read_data


def run(config: ConfigDict, workdir: Path, progress: Progress) -> Sequence[TextTable]:
    experiment = checked(Experiment(config, read_data(config)))
    writer = open_run(workdir, config, experiment.data)
    [results] = run_jobs([experiment], writer, progress)
    if parallel.host()[0]:
        return []
    summary = summarise(results, experiment.config, experiment.data.release)
    write_evaluation(writer, results, summary)
    return evaluation_tables(summary)


def write_evaluation(writer: RunWriter, results: Results, summary: dict[str, Any]) -> None:
    leaky = "warning" in summary
    figures = {
        ("roc.png", "ROC curves"): plots.curves(results, "roc", leaky),
        ("pr.png", "Precision-recall curves"): plots.curves(results, "pr", leaky),
        ("recall.png", "Recall in each disease's top candidates"): plots.recall(summary),
    }
    for (name, _), png in figures.items():
        (writer.path / name).write_bytes(png)
    write_json(writer.path / "metrics.json", summary)
    write_results_page(
        writer.path / "report.html",
        f"{', '.join(summary['models'])} on {summary['data']}",
        protocol_in_words(summary),
        evaluation_tables(summary, in_full=True),
        {caption: png for (_, caption), png in figures.items()},
    )
    writer.finish(**({"warning": summary["warning"]} if leaky else {}))
