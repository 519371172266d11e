"""A finished evaluation, and all that is made of it: tables, figures, a data frame and the run folder."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from mda_jax.errors import InputError, did_you_mean
from mda_jax.evaluation.comparisons import Comparison
from mda_jax.evaluation.record import FILE, Record, join
from mda_jax.evaluation.summary import Summary, summarise
from mda_jax.files import write_bytes, write_json
from mda_jax.report import drawing, plots, standings, typeset
from mda_jax.report.page import write_results_page
from mda_jax.report.spreadsheets import Sheet, write_tsv
from mda_jax.report.tables import VIEWS, evaluation_tables, protocol_in_words
from mda_jax.report.text import TextTable
from mda_jax.runs import RunWriter

PathName = str | os.PathLike[str]
TABLE_SUFFIXES = (".tex", ".md", ".csv")


@dataclass(frozen=True, repr=False)
class Evaluation:
    """Metrics are named with their view, as in `novel.map`."""

    record: Record

    @classmethod
    def load(cls, folder: PathName) -> Self:
        """From `save`, or from a finished run of the command line."""
        return cls(Record.load(folder))

    def save(self, folder: PathName) -> None:
        """A new run folder, with its page."""
        config = {"task": "evaluate", "seed": self.record.seed, "protocol": self.record.protocol.to_dict()}
        with RunWriter(Path(folder), config, {}) as writer:
            self.write(writer)

    @cached_property
    def figures(self) -> Summary:
        return summarise(self.record)

    @cached_property
    def summary(self) -> dict[str, Any]:
        """What a run saves as `metrics.json`."""
        return self.figures.to_json()

    def mean(self, model: str, metric: str) -> float:
        if model not in self.figures.models:
            raise InputError(f"These results have no model {model!r}.{did_you_mean(model, self.figures.models)}")
        [spread] = standings.standings(self.figures, standings.chosen_metrics(self.figures, [metric]))[model]
        if spread is None:
            raise InputError(f"{model} has no figure {metric!r}.")
        return spread.mean

    def comparisons(self, metric: str = "") -> list[Comparison]:
        """Each model against each other, from the best down."""
        return standings.comparisons_of(self.figures, metric)

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each model, fold, view and metric."""
        import pandas

        rows = [
            (model, *which, view, metric, value)
            for model, folds in self.record.results.items()
            for which, fold in zip(self.record.protocol.fold_ids, folds, strict=True)
            for view, metrics in fold.metrics.items()
            for metric, value in metrics.items()
        ]
        return pandas.DataFrame(rows, columns=["model", "repeat", "fold", "view", "metric", "value"])

    def write_table(self, path: PathName, metrics: Sequence[str] = ()) -> None:
        """The models in order of the first metric, as .tex, .md or .csv."""
        metrics = standings.chosen_metrics(self.figures, [metrics] if isinstance(metrics, str) else metrics)
        header = ["model", *(name for metric in metrics for name in (metric, f"{metric}.std"))]
        rows = [
            [model, *(value for own in row for value in ((own.mean, own.std) if own else ("", "")))]
            for model, row in standings.standings(self.figures, metrics).items()
        ]
        _write_table(Path(path), standings.standings_table(self.figures, metrics), (header, rows))

    def write_comparisons(self, path: PathName, metric: str = "") -> None:
        """`comparisons(metric)` as .tex, .md or .csv."""
        names = [field.name for field in fields(Comparison)][1:]
        rows = [[*own.models, *(getattr(own, name) for name in names)] for own in self.comparisons(metric)]
        _write_table(
            Path(path), standings.comparisons_table(self.figures, metric), (["model", "against", *names], rows)
        )

    def plot(self, kind: str = "roc", path: PathName | None = None, view: str = "") -> Any:
        """A matplotlib Figure of `roc`, `pr`, `recall` or `diseases`; also saved, if `path` is given."""
        figure = plots.evaluation(self.record, self.figures, kind, view)
        if path is not None:
            drawing.save(figure, path)
        return figure

    @property
    def tables(self) -> list[TextTable]:
        """For a terminal."""
        verdict = TextTable("Result", [""], [[sentence] for sentence in standings.verdict(self.figures)])
        return [*evaluation_tables(self.figures), verdict]

    def __repr__(self) -> str:
        return "\n".join([*map(str, self.tables), *self.figures.caveats])

    def write(self, writer: RunWriter) -> None:
        """Fill a run folder, and finish it."""
        summary, images = self.figures, {}
        for kind in plots.kinds(self.record):
            images[plots.KINDS[kind]] = drawing.png(self.plot(kind))
            write_bytes(writer.path / f"{kind}.png", images[plots.KINDS[kind]])
        write_json(writer.path / "metrics.json", summary.to_json())
        write_json(writer.path / FILE, self.record.to_json(), indent=None)
        comparisons = standings.comparisons_table(summary)
        write_results_page(
            writer.path / "report.html",
            f"Evaluation on {summary.data}",
            protocol_in_words(summary),
            [*([comparisons] if comparisons.rows else []), *evaluation_tables(summary, in_full=True)],
            images,
            verdict=standings.verdict(summary),
            standings=standings.standings_table(summary),
            views={view: text for view, text in VIEWS.items() if view in summary.models["popularity"]},
        )
        writer.finish(**({"warning": summary.warning} if summary.warning else {}))


def _write_table(path: Path, table: TextTable, sheet: Sheet) -> None:
    suffix = path.suffix.lower()
    if suffix not in TABLE_SUFFIXES:
        raise InputError(f"A table's name must end in one of {', '.join(TABLE_SUFFIXES)}, and {path} does not.")
    if suffix == ".csv":
        warning = {"warning": table.caption} if table.caption else {}
        write_tsv(path, [*sheet[0], *warning], ([*row, *warning.values()] for row in sheet[1]), delimiter=",")
    else:
        write_bytes(path, (typeset.latex if suffix == ".tex" else typeset.markdown)(table).encode())


def compare(*runs: Evaluation | PathName) -> Evaluation:
    """Join evaluations, or the folders of finished ones, after checking that their data and splits are identical."""
    if not all(isinstance(run, Evaluation | str | os.PathLike) for run in runs):
        raise InputError("compare takes each evaluation or folder as an argument of its own, as in compare(*runs).")
    if not runs:
        raise InputError("Name the runs to compare, as in: mda-jax compare runs/first runs/second")
    labels = [
        f"run {at}" if isinstance(run, Evaluation) else Path(run).resolve().name for at, run in enumerate(runs, 1)
    ]
    labels = [label if labels.count(label) == 1 else str(run) for label, run in zip(labels, runs, strict=True)]
    records = (run.record if isinstance(run, Evaluation) else Record.load(run) for run in runs)
    return Evaluation(join(dict(zip(labels, records, strict=True))))
