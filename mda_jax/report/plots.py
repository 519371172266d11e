"""Plots, as PNG."""

import io
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from mda_jax.evaluation.summary import Results, Summary
from mda_jax.evaluation.views import CURVE_POINTS, RECALL_TOPS
from mda_jax.report.tables import SweepPoint

_NAMES_ARE_NOT_TEX: Any = {"text.parse_math": False}


def _style(model: str) -> dict[str, Any]:
    return {"color": "0.45", "linestyle": "--"} if model == "popularity" else {}


def _png(figure: Figure, warning: str = "") -> bytes:
    if warning:
        figure.suptitle(warning, color="firebrick", fontsize=8, wrap=True)
    figure.savefig(content := io.BytesIO(), format="png", dpi=110)
    return content.getvalue()


def curves(results: Results, kind: str, warning: str) -> bytes:
    """`kind` is `roc` or `pr`: each view's mean curve, with the range of the folds."""
    labels = {"roc": ("False positive rate", "True positive rate"), "pr": ("Recall", "Precision")}[kind]
    figure = Figure((14, 4))
    figure.subplots_adjust(left=0.05, right=0.985, bottom=0.13, top=0.85, wspace=0.22)
    views = dict.fromkeys(view for fold in results["popularity"] for view in fold.curves)
    for axes, view in zip(figure.subplots(1, len(views)), views, strict=True):
        for model, folds in results.items():
            lines = np.array([fold.curves[view][kind] for fold in folds if view in fold.curves])
            [line] = axes.plot(CURVE_POINTS, lines.mean(axis=0), label=model, **_style(model))
            axes.fill_between(
                CURVE_POINTS, lines.min(axis=0), lines.max(axis=0), color=line.get_color(), alpha=0.12, lw=0
            )
        axes.set(title=view, xlabel=labels[0], ylabel=labels[1], xlim=(0, 1), ylim=(0, 1.02))
    axes.legend(frameon=False, loc="lower right" if kind == "roc" else "upper right")
    return _png(figure, warning)


def recall(summary: Summary) -> bytes:
    view = "diseases" if "diseases" in summary.models["popularity"] else "ranking"
    figure = Figure((6.5, 4))
    figure.subplots_adjust(left=0.11, right=0.97, bottom=0.13, top=0.85)
    axes = figure.subplots()
    for model, views in summary.models.items():
        recalls = [views[view][f"recall@{top}"] for top in RECALL_TOPS]
        means, spreads = [own.mean for own in recalls], [own.std for own in recalls]
        axes.errorbar(RECALL_TOPS, means, spreads, label=model, marker="o", capsize=3, **_style(model))
    title = "Mean over the named diseases" if view == "diseases" else "Mean over diseases"
    axes.set(title=title, xlabel="Candidates tested for a disease", ylabel="Recall", xticks=RECALL_TOPS)
    axes.legend(frameon=False, loc="lower right")
    return _png(figure, summary.warning)


@matplotlib.rc_context(_NAMES_ARE_NOT_TEX)
def sweep(points: Sequence[SweepPoint], metric: str) -> bytes:
    view, name = metric.split(".")
    figure = Figure((9, 1.8 + 0.4 * len(points)), layout="constrained")
    axes = figure.subplots()
    series = defaultdict(list)
    for place, point in enumerate(points):
        for model, views in point.summary.models.items():
            if entry := views.get(view, {}).get(name):
                series[model].append((place, entry.mean, entry.std))
    for model, values in series.items():
        places, means, spreads = zip(*values, strict=True)
        axes.errorbar(
            means,
            places,
            xerr=spreads,
            label=model,
            marker="o",
            capsize=3,
            linestyle="",
            color=_style(model).get("color"),
        )
    labels = [
        ", ".join(f"{key.rpartition('.')[2]}={value}" for key, value in point.settings.items()) for point in points
    ]
    axes.set(xlabel=f"{view} {name}, mean and spread over folds", yticks=range(len(points)), yticklabels=labels)
    axes.invert_yaxis()
    axes.legend(frameon=False)
    return _png(figure, max(point.summary.warning for point in points))
