"""`task=evaluate`: several models on identical splits."""

from collections.abc import Sequence
from pathlib import Path

from mda_jax import parallel
from mda_jax.config import Config
from mda_jax.evaluation.jobs import Progress, run_jobs
from mda_jax.evaluation.summary import Results, Summary, summarise
from mda_jax.evaluation.tuning import candidates_of, tuned
from mda_jax.files import write_bytes, write_json
from mda_jax.report import plots
from mda_jax.report.page import write_results_page
from mda_jax.report.tables import evaluation_tables, protocol_in_words
from mda_jax.report.text import TextTable
from mda_jax.runs import RunWriter
from mda_jax.tasks.start import open_run, read_data


def run(config: Config, workdir: Path, progress: Progress) -> Sequence[TextTable]:
    candidates = candidates_of(config.models, config.tuning_points)
    experiment = config.experiment(read_data(config))
    with open_run(workdir, config, experiment.data, experiment.input_hashes) as writer:
        experiment = tuned(experiment, candidates, config.tune, config.parallel, writer, progress)
        [results] = run_jobs([experiment], config.parallel, writer, progress)
        if parallel.host()[0]:
            return []
        summary = summarise(results, experiment)
        write_evaluation(writer, results, summary)
    return evaluation_tables(summary)


def write_evaluation(writer: RunWriter, results: Results, summary: Summary) -> None:
    figures = {
        ("roc.png", "ROC curves"): plots.curves(results, "roc", summary.warning),
        ("pr.png", "Precision-recall curves"): plots.curves(results, "pr", summary.warning),
        ("recall.png", "Recall in each disease's top candidates"): plots.recall(summary),
    }
    for (name, _), png in figures.items():
        write_bytes(writer.path / name, png)
    write_json(writer.path / "metrics.json", summary.to_json())
    write_results_page(
        writer.path / "report.html",
        f"{', '.join(summary.models)} on {summary.data}",
        protocol_in_words(summary),
        evaluation_tables(summary, in_full=True),
        {caption: png for (_, caption), png in figures.items()},
    )
    writer.finish(**({"warning": summary.warning} if summary.warning else {}))
