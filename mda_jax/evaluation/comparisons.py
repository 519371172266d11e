"""Every model against every other, paired over diseases."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import stdtr, stdtrit

from mda_jax.evaluation.views import FoldResult

LEVEL = 0.05
Results = Mapping[str, Sequence[FoldResult]]  # By model, then by fold.


@dataclass(frozen=True)
class Comparison:
    """The first model's figure less the second's, which is the lower. None: there are too few diseases to tell."""

    models: list[str]
    metric: str  # With its view, as in `novel.map`.
    diseases: int
    difference: float
    low: float | None = None  # All the intervals of one metric hold together with 95% confidence (Bonferroni).
    high: float | None = None
    p: float | None = None
    p_corrected: float | None = None  # In the same way, so it is below 0.05 exactly when the interval excludes 0.

    @property
    def is_beyond_noise(self) -> bool:
        return self.p_corrected is not None and self.p_corrected < LEVEL


def paired_difference(
    ours: Sequence[FoldResult], theirs: Sequence[FoldResult], view: str, metric: str
) -> tuple[float, np.ndarray]:
    """The mean over the folds that have the view, and the same in each resample of the diseases, (resamples,)."""
    folds = [(first, second) for first, second in zip(ours, theirs, strict=True) if view in first.metrics]
    difference = np.mean([first.metrics[view][metric] - second.metrics[view][metric] for first, second in folds])
    resampled = [np.subtract(first.resampled[view][metric], second.resampled[view][metric]) for first, second in folds]
    return float(difference), np.mean(resampled, axis=0)


def resampled_metrics(results: Results) -> list[tuple[str, str]]:
    """The views and metrics on which models can be compared."""
    folds = results["popularity"]
    return list({(view, name): 0 for fold in folds for view, metrics in fold.resampled.items() for name in metrics})


def compare_all(results: Results, view: str, metric: str) -> list[Comparison]:
    """From the best model down: t-tests whose standard error comes from resampling the diseases.

    A disease is drawn with all its folds, so neither folds nor repeats count as further evidence.
    """
    if len(results) < 2:
        return []
    leads = {name: paired_difference(folds, results["popularity"], view, metric) for name, folds in results.items()}
    pairs = list(combinations(sorted(leads, key=lambda name: -leads[name][0]), 2))
    n = len({disease for fold in results["popularity"] for disease in fold.precisions.get(view, ())})
    differences = np.array([leads[first][0] - leads[second][0] for first, second in pairs])
    columns = [differences]
    if n > 1:
        errors = np.array([np.std(leads[first][1] - leads[second][1]) for first, second in pairs])
        errors = np.maximum(errors * np.sqrt(n / (n - 1)), 1e-12)  # 0/0 for two models with the same lists.
        p_values = 2 * stdtr(n - 1, -differences / errors)
        margins = errors * stdtrit(n - 1, 1 - LEVEL / 2 / len(pairs))
        columns += [differences - margins, differences + margins, p_values, np.minimum(len(pairs) * p_values, 1)]
    rows = zip(pairs, np.transpose(columns).tolist(), strict=True)
    return [Comparison(list(models), f"{view}.{metric}", n, *figures) for models, figures in rows]
