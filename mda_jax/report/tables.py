"""An evaluation's figures as tables of text."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mda_jax.evaluation.summary import Lead, Spread, Summary
from mda_jax.report.text import TextTable

VIEWS = {
    "balanced": "the held-out pairs and as many unknown ones",
    "unbalanced": "the held-out pairs and all the fold's unknown ones",
    "ranking": "every pair that is not a training pair",
    "novel": "only what a shortlist may offer, with each miRNA and disease once",
    "diseases": "the named diseases, each ranked alone",
}
_RECALLS_SHOWN = ("recall@30",)


class SweepPoint(NamedTuple):
    settings: Mapping[str, str]
    summary: Summary


def figure(metric: str, value: float, sign: str = "") -> str:
    return f"{value:{sign}z.0f}" if metric == "hits20" else f"{value:{sign}z.3f}"


def mean_and_spread(metric: str, entry: Spread | None) -> str:
    if entry is None:
        return ""
    spread = f" ± {figure(metric, entry.std)}" if len(entry.folds) > 1 else ""
    return figure(metric, entry.mean) + spread


def _lead_in_words(metric: str, lead: Lead) -> str:
    return f"{figure(metric, lead.difference, '+')} ({figure(metric, lead.low)} to {figure(metric, lead.high)})"


def protocol_in_words(summary: Summary) -> list[str]:
    protocol = summary.protocol
    sentences = [f"Data: {summary.data}.", *summary.caveats, protocol.in_words]
    if protocol.inner:
        sentences.append(
            "This was done inside the first fold's training pairs, which hold any other fold's test pairs."
        )
    if summary.chosen_settings:
        sentences.append(f"Each fold chose the settings of {', '.join(summary.chosen_settings)} on its training pairs.")
    if protocol.repeats > 1:
        sentences.append(f"All this was repeated {protocol.repeats} times.")
    return [
        *sentences,
        summary.warning or "Every feature was rebuilt from the training pairs alone.",
        "Popularity only counts each miRNA's and disease's pairs: a model is of use where it beats that.",
    ]


def evaluation_tables(summary: Summary, *, in_full: bool = False) -> list[TextTable]:
    """`in_full` adds every recall and every named disease."""
    models, tables = summary.models, []
    for view, pairs in VIEWS.items():
        metrics = dict.fromkeys(metric for views in models.values() for metric in views.get(view, ()))
        rows = [
            [metric, *(mean_and_spread(metric, views[view].get(metric)) for views in models.values())]
            for metric in metrics
            if in_full or not metric.startswith("recall@") or metric in _RECALLS_SHOWN
        ]
        tables.append(TextTable(f"{view.capitalize()}: {pairs}", ["", *models], rows))
    for view, by_model in (("ranking", summary.versus_popularity), ("novel", summary.novel_versus_popularity)):
        rows = [[name, *(_lead_in_words(*own) for own in leads.items())] for name, leads in by_model.items()]
        title = f"Lead over popularity in {view} (uncorrected 95% range of resampled diseases)"
        tables.append(TextTable(title, ["", "aupr", "map", "hits20"], rows))
    chosen = [
        [name, key, ", ".join(str(point.get(key, "unchanged")) for point in points)]
        for name, points in summary.chosen_settings.items()
        for key in dict.fromkeys(key for point in points for key in point)
    ]
    tables.append(TextTable("Settings chosen on training pairs", ["", "setting", "in each fold"], chosen))
    tests = [
        [
            " - ".join(test.models),
            test.metric,
            f"{test.difference:+.3f}",
            "" if test.p is None else f"{test.p:.2g}",
        ]
        for test in summary.paired_t_tests
        if in_full or "popularity" in test.models
    ]
    tables.append(TextTable("Paired t-tests over the named diseases", ["", "metric", "difference", "p"], tests))
    per_disease = summary.per_disease
    for metric in ("auroc", "aupr") if in_full else ():
        rows = [
            [disease, *(mean_and_spread(metric, own[disease][metric]) for own in per_disease.values())]
            for disease in per_disease["popularity"]
        ]
        tables.append(TextTable(f"{metric} of each named disease", ["", *per_disease], rows))
    return [table._replace(caption=summary.warning) for table in tables if table.rows]


def sweep_table(points: Sequence[SweepPoint], metric: str) -> TextTable:
    """One row for each point and model: the chosen metric and the usual ones."""
    shown = [
        name.split(".")
        for name in dict.fromkeys([metric, "balanced.auroc", "unbalanced.aupr", "ranking.map", "novel.map"])
    ]
    rows, popularity = [], set()
    for point in points:
        for model, views in point.summary.models.items():
            figures = tuple(mean_and_spread(name, views.get(view, {}).get(name)) for view, name in shown)
            leak = "visible" if point.summary.protocol.leaks else "hidden"
            if model != "popularity" or (figures, leak) not in popularity:  # It seldom depends on the point.
                rows.append([*map(str, point.settings.values()), model, leak, *figures])
            if model == "popularity":
                popularity.add((figures, leak))
    warning = next((point.summary.warning for point in points if point.summary.warning), "")
    header = [*points[0].settings, "model", "held-out pairs", *map(" ".join, shown)]
    folds = "inner splits" if all(point.summary.protocol.inner for point in points) else "test folds"
    return TextTable(f"Sweep on {folds}; to report a chosen setting, use tune.grid", header, rows, warning)
