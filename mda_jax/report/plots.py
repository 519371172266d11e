"""Plots of an evaluation or a sweep. Legends stand outside the axes, off the data."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mda_jax.errors import InputError
from mda_jax.evaluation.record import Record
from mda_jax.evaluation.summary import Summary
from mda_jax.evaluation.views import CURVE_POINTS, RECALL_TOPS
from mda_jax.report.drawing import STYLE, png
from mda_jax.report.standings import main_view
from mda_jax.report.tables import SweepPoint

KINDS = {
    "roc": "ROC curves",
    "pr": "Precision-recall curves",
    "recall": "Recall in each disease's top candidates",
    "diseases": "Each disease's average precision",
}
Handles = list[tuple[Any, str]]  # What a legend shows, each with its label.
_CURVES = {"roc": ("False positive rate", "True positive rate", "auroc"), "pr": ("Recall", "Precision", "aupr")}
_LONGEST_NAME = 36
_MOST_BANDS = 4  # With more models, the ranges of their folds would hide the curves.


def _style(model: str, index: int, joined: bool = True) -> dict[str, Any]:
    color, line = ("0.3", "--") if model == "popularity" else (f"C{index % 10}", ("-", ":", "-.")[index // 10 % 3])
    return {"color": color, "linestyle": line if joined else ""}


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME // 2]}…{name[1 - _LONGEST_NAME // 2 :]}"


def _figure(width: float, height: float, warning: str) -> tuple[Figure, Axes]:
    figure = Figure((width, height + 0.4 * bool(warning)), layout="constrained")
    if warning:
        figure.suptitle(warning, color="firebrick", fontsize=7, wrap=True)
    return figure, figure.subplots()


def _legend(figure: Figure, handles: Handles) -> None:
    columns = 2 if all(len(label) < 30 for _, label in handles) else 1
    figure.set_figheight(figure.get_figheight() + 0.2 * -(-len(handles) // columns))
    figure.legend(
        [handle for handle, _ in handles],
        [label for _, label in handles],
        frameon=False,
        loc="outside lower center",
        ncols=columns,
    )


def _views(record: Record, kind: str) -> list[str]:
    """Those that a kind of plot can show."""
    folds = record.results["popularity"]
    if kind in _CURVES:
        return list({view: 0 for fold in folds for view in fold.curves})
    ranked = {view: 0 for fold in folds for view in (fold.resampled if kind == "recall" else fold.precisions)}
    return [*ranked, *(["diseases"] if any(fold.diseases for fold in folds) else [])]


def kinds(record: Record) -> list[str]:
    return [kind for kind in KINDS if _views(record, kind)]


@matplotlib.rc_context(STYLE)
def evaluation(record: Record, summary: Summary, kind: str, view: str = "") -> Figure:
    """By default: `balanced` for a ROC curve, the named diseases where they can be shown, and else the main view."""
    if kind not in kinds(record):
        raise InputError(f"These results have no plot {kind!r}. Choose one of {', '.join(kinds(record))}.")
    views = _views(record, kind)
    view = view or ("balanced" if kind == "roc" else "diseases" if "diseases" in views else main_view(summary))
    if view not in views:
        raise InputError(f"The plot {kind} has no view {view!r}. Choose one of {', '.join(views)}.")
    figure, axes = _figure(5, 4, summary.warning)
    axes.set_title(f"{KINDS[kind]} ({view})")
    if kind in _CURVES:
        _legend(figure, _curves(axes, record, summary, kind, view))
    elif kind == "recall":
        _legend(figure, _recall(axes, summary, view))
    elif view == "diseases":
        axes.set_title("")
        _legend(figure, _named_diseases(axes, summary))
        figure.set_figheight(figure.get_figheight() - 3 + 0.25 * len(summary.per_disease["popularity"]))
    else:
        _every_disease(axes, record, view)
        figure.set_figheight(figure.get_figheight() - 2.6 + 0.35 * len(summary.models))
    return figure


def _curves(axes: Axes, record: Record, summary: Summary, kind: str, view: str) -> Handles:
    """The mean of the folds, and their range."""
    (x_label, y_label, area), handles = _CURVES[kind], []
    for index, (model, folds) in enumerate(record.results.items()):
        lines = np.array([fold.curves[view][kind] for fold in folds if view in fold.curves])
        [line] = axes.plot(CURVE_POINTS, lines.mean(axis=0), linewidth=1.2, **_style(model, index))
        handles.append((line, f"{_short(model)}, {area.upper()} {summary.models[model][view][area].mean:.3f}"))
        if len(record.results) <= _MOST_BANDS:
            axes.fill_between(CURVE_POINTS, lines.min(0), lines.max(0), color=line.get_color(), alpha=0.12, lw=0)
    axes.set(xlabel=x_label, ylabel=y_label, xlim=(0, 1), ylim=(0, 1.02))
    return handles


def _recall(axes: Axes, summary: Summary, view: str) -> Handles:
    handles = []
    for index, (model, views) in enumerate(summary.models.items()):
        recalls = [views[view][f"recall@{top}"] for top in RECALL_TOPS]
        means, spreads = [own.mean for own in recalls], [own.std for own in recalls]
        handles.append(
            (axes.errorbar(RECALL_TOPS, means, spreads, marker=".", capsize=2, **_style(model, index)), _short(model))
        )
    axes.set(xlabel="Candidates tested for a disease", ylabel="Mean recall over diseases", xticks=RECALL_TOPS)
    return handles


def _named_diseases(axes: Axes, summary: Summary) -> Handles:
    names, handles = list(summary.per_disease["popularity"]), []
    for index, (model, own) in enumerate(summary.per_disease.items()):
        areas, style = [own[name]["aupr"].mean for name in names], _style(model, index, joined=False)
        [points] = axes.plot(areas, range(len(names)), marker="os^Dv"[index % 5], fillstyle="none", **style)
        handles.append((points, f"{_short(model)}, mean {summary.models[model]['diseases']['aupr'].mean:.3f}"))
    axes.set(xlabel="Average precision", yticks=range(len(names)), yticklabels=list(map(_short, names)))
    axes.invert_yaxis()
    return handles


def _every_disease(axes: Axes, record: Record, view: str) -> None:
    """A box for each model, of the diseases' means over the folds that test them."""
    boxes = []
    for folds in record.results.values():
        by_disease = defaultdict(list)
        for disease, precision in (item for fold in folds for item in fold.precisions.get(view, {}).items()):
            by_disease[disease].append(precision)
        boxes.append([sum(own) / len(own) for own in by_disease.values()])
    axes.boxplot(
        boxes, orientation="horizontal", tick_labels=list(map(_short, record.results)), flierprops={"markersize": 2}
    )
    axes.set_xlabel(f"Average precision of each of {len(boxes[0])} diseases")
    axes.invert_yaxis()


@matplotlib.rc_context(STYLE)
def sweep(points: Sequence[SweepPoint], metric: str) -> bytes:
    view, name = metric.split(".")
    figure, axes = _figure(8, 1.4 + 0.35 * len(points), max(point.summary.warning for point in points))
    series, handles = defaultdict(list), []
    for place, point in enumerate(points):
        for model, views in point.summary.models.items():
            if entry := views.get(view, {}).get(name):
                series[model].append((place, entry.mean, entry.std))
    for index, (model, values) in enumerate(series.items()):
        places, means, spreads = zip(*values, strict=True)
        style = _style(model, index, joined=False)
        handles.append((axes.errorbar(means, places, xerr=spreads, marker="o", capsize=3, **style), model))
    labels = [
        ", ".join(f"{key.rpartition('.')[2]}={value}" for key, value in point.settings.items() if value)
        for point in points
    ]
    axes.set(xlabel=f"{view} {name}, mean and spread over folds", yticks=range(len(points)), yticklabels=labels)
    axes.invert_yaxis()
    _legend(figure, handles)
    return png(figure)
