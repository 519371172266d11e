"""Who won, by how much, and whether that is beyond noise."""

from collections.abc import Sequence

from mda_jax.errors import InputError, did_you_mean
from mda_jax.evaluation.comparisons import Comparison
from mda_jax.evaluation.summary import Spread, Summary
from mda_jax.report.tables import figure, mean_and_spread
from mda_jax.report.text import TextTable


def main_view(summary: Summary) -> str:
    return "novel" if "novel" in summary.models["popularity"] else "ranking"


def chosen_metrics(summary: Summary, metrics: Sequence[str] = ()) -> list[str]:
    """Those given, checked; or the usual ones, with the one that decides first."""
    view = main_view(summary)
    present = [f"{own}.{name}" for views in summary.models.values() for own in views for name in views[own]]
    if unknown := [metric for metric in metrics if metric not in present]:
        hint = did_you_mean(unknown[0], present) or " Give a view and a metric, such as balanced.auroc."
        raise InputError(f"These results have no figure {unknown[0]!r}.{hint}")
    return list(metrics or (f"{view}.map", f"{view}.aupr", f"{view}.hits20", "balanced.auroc", "unbalanced.aupr"))


def standings(summary: Summary, metrics: Sequence[str]) -> dict[str, list[Spread | None]]:
    """Each model's figures, in falling order of the first metric."""
    keys = [metric.partition(".")[::2] for metric in metrics]
    rows = {model: [views[view].get(name) for view, name in keys] for model, views in summary.models.items()}
    return dict(sorted(rows.items(), key=lambda row: -row[1][0].mean if row[1][0] else 0))


def _subject(summary: Summary) -> str:
    return f"{summary.data}, {summary.protocol.split} split"


def standings_table(summary: Summary, metrics: Sequence[str] = ()) -> TextTable:
    metrics = chosen_metrics(summary, metrics)
    rows = [
        [model, *(mean_and_spread(metric.partition(".")[2], own) for metric, own in zip(metrics, row, strict=True))]
        for model, row in standings(summary, metrics).items()
    ]
    folds = len(summary.protocol.fold_ids)
    title = _subject(summary)
    title += f": mean ± standard deviation over {folds} folds" if folds > 1 else ""
    return TextTable(title, ["model", *(metric.replace(".", " ") for metric in metrics)], rows, summary.warning)


def comparisons_of(summary: Summary, metric: str = "") -> list[Comparison]:
    metric = metric or chosen_metrics(summary)[0]
    tested = list(dict.fromkeys(own.metric for own in summary.comparisons))
    if tested and metric not in tested:
        raise InputError(f"Differences in {metric!r} are not tested. Choose one of {', '.join(tested)}.")
    return [own for own in summary.comparisons if own.metric == metric]


def _in_words(comparison: Comparison) -> tuple[str, str, str, str]:
    """The difference, its interval, and the two p-values."""
    name = comparison.metric.partition(".")[2]
    if comparison.low is None or comparison.high is None:
        return figure(name, comparison.difference), "", "", ""
    interval = f"{figure(name, comparison.low)} to {figure(name, comparison.high)}"
    p, corrected = ("<0.001" if (own or 0) < 0.001 else f"{own:.3f}" for own in (comparison.p, comparison.p_corrected))
    return figure(name, comparison.difference), interval, p, corrected


def comparisons_table(summary: Summary, metric: str = "") -> TextTable:
    comparisons, name = comparisons_of(summary, metric), (metric or chosen_metrics(summary)[0]).replace(".", " ")
    rows = [[*own.models, *_in_words(own), str(own.diseases or "")] for own in comparisons]
    title = f"{_subject(summary)}: leads in {name}, paired over diseases, with Bonferroni's correction"
    header = ["model", "against", "lead", "95% interval", "p", "corrected p", "diseases"]
    return TextTable(title, header, rows, summary.warning)


def verdict(summary: Summary, metric: str = "") -> list[str]:
    """Sentences on the best model: against the second, and against popularity."""
    if not (comparisons := comparisons_of(summary, metric)):
        return ["Only popularity was evaluated."]
    best, (view, _, name) = comparisons[0].models[0], comparisons[0].metric.partition(".")
    highest = figure(name, summary.models[best][view][name].mean)
    sentences = [f"{best} has the highest {view} {name}, {highest}."]
    for own in comparisons:
        if own is comparisons[0] or own.models == [best, "popularity"]:
            difference, interval, _, p = _in_words(own)
            noise = "beyond noise" if own.is_beyond_noise else "within noise"
            test = f"{noise} ({own.diseases} diseases; corrected 95% interval {interval}, p {p})"
            sentences.append(
                f"Its lead of {difference} over {own.models[1]} {f'is {test}' if p else 'cannot be tested'}."
            )
    for other in (own for own in ("map", "aupr", "hits20") if own != name):
        if (leader := comparisons_of(summary, f"{view}.{other}")[0].models[0]) != best:
            highest = figure(other, summary.models[leader][view][other].mean)
            sentences.append(f"In {other}, {leader} is highest, with {highest}.")
    return sentences
