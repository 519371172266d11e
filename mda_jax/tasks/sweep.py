"""`task=sweep`: an evaluation at every point of a grid of settings."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mda_jax import parallel
from mda_jax.config import Config
from mda_jax.errors import InputError
from mda_jax.evaluation.jobs import Progress, run_jobs
from mda_jax.evaluation.record import Record
from mda_jax.evaluation.summary import Summary, summarise
from mda_jax.evaluation.views import metric_names
from mda_jax.files import write_bytes, write_json
from mda_jax.grids import grid_points
from mda_jax.report import plots
from mda_jax.report.page import write_results_page
from mda_jax.report.spreadsheets import write_tsv
from mda_jax.report.tables import SweepPoint, protocol_in_words, sweep_table
from mda_jax.report.text import TextTable
from mda_jax.runs import RunWriter
from mda_jax.tasks.start import open_run, read_data

_NOT_SWEPT = ("task", "parallel", "devices", "hosts", "sweep", "tune", "predict", "score")


def run(config: Config, workdir: Path, progress: Progress) -> Sequence[TextTable]:
    grid, metric = grid_points(config.sweep.grid, "sweep.grid"), config.sweep.metric
    if fixed := [key for point in grid for key in point if key.split(".")[0] in _NOT_SWEPT]:
        raise InputError(f"sweep.grid cannot vary {fixed[0]}. Give settings of the data, the protocol or a model.")
    if metric not in metric_names(bool(config.protocol.diseases)):
        raise InputError(
            f"sweep.metric is {metric!r}. Give a view and a metric, such as balanced.auroc or ranking.map."
        )
    configs = list(map(config.with_overrides, grid))
    datasets = {settings: read_data(own) for settings, own in {own.data: own for own in configs}.items()}
    experiments = [own.experiment(datasets[own.data]) for own in configs]
    if metric.startswith("diseases.") and not any(own.named_columns(own.data) for own in experiments):
        raise InputError("The data has none of protocol.diseases. Name others, or set sweep.metric=novel.map.")
    hashes = {name: digest for experiment in experiments for name, digest in experiment.input_hashes.items()}
    with open_run(workdir, config, experiments[0].data, hashes) as writer:
        results = run_jobs(experiments, config.parallel, writer, progress)
        if parallel.host()[0]:
            return []
        return [_write(writer, grid, list(map(summarise, map(Record.of, results, experiments))), metric)]


def _write(writer: RunWriter, grid: Sequence[dict[str, str]], summaries: Sequence[Summary], metric: str) -> TextTable:
    keys = dict.fromkeys(key for settings in grid for key in settings)
    points = [
        SweepPoint({key: settings.get(key, "") for key in keys}, summary)
        for settings, summary in zip(grid, summaries, strict=True)
    ]
    table, png = sweep_table(points, metric), plots.sweep(points, metric)
    warning = {"warning": table.caption} if table.caption else {}
    write_json(writer.path / "metrics.json", warning | _as_json(points))
    write_tsv(writer.path / "sweep.tsv", table.header, table.rows)
    write_bytes(writer.path / "sweep.png", png)
    protocol = list(dict.fromkeys(sentence for point in points for sentence in protocol_in_words(point.summary)))
    write_results_page(writer.path / "report.html", f"Sweep over {', '.join(keys)}", protocol, [table], {metric: png})
    writer.finish(**warning)
    return table


def _as_json(points: Sequence[SweepPoint]) -> dict[str, Any]:
    """`models` has the layout of an evaluation's, with each point's settings in its models' names."""
    listed = [{"settings": point.settings, **point.summary.to_json()} for point in points]
    models = {"popularity": listed[0]["models"]["popularity"]}
    for point in listed:
        label = ", ".join(f"{key}={value}" for key, value in point["settings"].items() if value)
        models |= {f"{name} ({label})": views for name, views in point["models"].items()}
    return {"models": models, "points": listed}
