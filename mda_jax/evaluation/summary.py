"""From folds to the content of `metrics.json`: means, spreads and comparisons between models."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import Any

import numpy as np
from scipy.special import stdtr

from mda_jax.evaluation.comparisons import Comparison, Results, compare_all, paired_difference, resampled_metrics
from mda_jax.evaluation.protocol import Protocol
from mda_jax.evaluation.record import Record
from mda_jax.evaluation.views import Figures
from mda_jax.grids import Point


@dataclass(frozen=True)
class Spread:
    mean: float
    std: float
    folds: list[float]


@dataclass(frozen=True)
class Lead:
    """A difference from popularity, with a 95% interval from resampling the diseases."""

    difference: float
    low: float
    high: float


@dataclass(frozen=True)
class TTest:
    models: list[str]
    metric: str
    difference: float
    p: float | None


Spreads = dict[str, dict[str, Spread]]  # By view or disease, then by metric.


@dataclass(frozen=True)
class Summary:
    warning: str  # Why the figures may be too good; on every table and plot.
    caveats: tuple[str, ...]  # What the data lacked.
    data: str
    protocol: Protocol
    models: dict[str, Spreads]
    versus_popularity: dict[str, dict[str, Lead]]  # In the ranking view: by model, then by metric.
    novel_versus_popularity: dict[str, dict[str, Lead]]
    comparisons: list[Comparison]
    per_disease: dict[str, Spreads]
    paired_t_tests: list[TTest]
    chosen_settings: dict[str, list[Point]]  # Of each tuned model, by fold.

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if key != "warning" or value}


def summarise(record: Record) -> Summary:
    results = record.results
    per_disease = {name: _spreads([fold.diseases for fold in folds]) for name, folds in results.items()}
    return Summary(
        warning=" ".join(record.warnings),
        caveats=record.caveats,
        data=record.data,
        protocol=record.protocol,
        models={name: _spreads([fold.metrics for fold in folds]) for name, folds in results.items()},
        versus_popularity=_leads(results, "ranking"),
        novel_versus_popularity=_leads(results, "novel"),
        comparisons=[own for metric in resampled_metrics(results) for own in compare_all(results, *metric)],
        per_disease=per_disease,
        paired_t_tests=_t_tests(per_disease),
        chosen_settings=record.chosen_settings,
    )


def _spreads(folds: Sequence[Figures]) -> Spreads:
    """A group that a fold lacks, such as a disease with no held-out pair, is averaged over the others."""
    values: dict[str, dict[str, list[float]]] = {}
    for fold in folds:
        for group, metrics in fold.items():
            for metric, value in metrics.items():
                values.setdefault(group, {}).setdefault(metric, []).append(value)
    return {
        group: {metric: Spread(float(np.mean(own)), float(np.std(own)), own) for metric, own in metrics.items()}
        for group, metrics in values.items()
    }


def _leads(results: Results, view: str) -> dict[str, dict[str, Lead]]:
    def lead(name: str, metric: str) -> Lead:
        difference, resampled = paired_difference(results[name], results["popularity"], view, metric)
        return Lead(difference, *np.quantile(resampled, [0.025, 0.975]).tolist())

    metrics = [metric for own_view, metric in resampled_metrics(results) if own_view == view]
    return {name: {own: lead(name, own) for own in metrics} for name in results if name != "popularity" and metrics}


def paired_t_test(differences: np.ndarray) -> float | None:
    """The two-sided p-value; None where the differences (n,) do not vary."""
    if len(differences) < 2 or not np.ptp(differences):
        return None
    t = differences.mean() / differences.std(ddof=1) * np.sqrt(len(differences))
    return float(2 * stdtr(len(differences) - 1, -abs(t)))


def _t_tests(per_disease: Mapping[str, Spreads]) -> list[TTest]:
    tests = []
    for (first, ours), (second, theirs) in combinations(per_disease.items(), 2):
        for metric in ("auroc", "aupr") if ours else ():
            differences = np.array([ours[name][metric].mean - theirs[name][metric].mean for name in ours])
            tests.append(TTest([first, second], metric, float(differences.mean()), paired_t_test(differences)))
    return tests
