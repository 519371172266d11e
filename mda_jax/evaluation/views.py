"""From one fold's scores to its figures in every view."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mda_jax.evaluation.metrics import Curve, threshold_metrics
from mda_jax.evaluation.protocol import FoldId
from mda_jax.evaluation.splits.contract import Split

RECALL_TOPS = tuple(range(30, 241, 30))
CURVE_POINTS = np.linspace(0, 1, 201)
RESAMPLES = 500
_TOPS = (20, *RECALL_TOPS)

Figures = dict[str, dict[str, float]]  # By view or disease, then by metric.


class FoldResult(NamedTuple):
    metrics: Figures
    diseases: Figures
    resampled: dict[str, list[float]]  # The ranking view's metrics under each resample of the diseases.
    curves: dict[str, dict[str, list[float]]]  # By view: `roc` and `pr` at CURVE_POINTS.


def metric_names(with_diseases: bool) -> list[str]:
    """Every `view.metric` that all models get."""
    recalls = [f"recall@{top}" for top in RECALL_TOPS]
    extra = {"balanced": [], "unbalanced": [], "ranking": ["map", "hits20", "recall@20", *recalls]}
    extra |= {"diseases": recalls} if with_diseases else {}
    return [f"{view}.{metric}" for view, own in extra.items() for metric in ("auroc", "aupr", *own)]


def score_fold(
    scores: np.ndarray,
    split: Split,
    seed: int,
    which: FoldId,
    diseases: Mapping[str, int],
    thresholds: Mapping[str, float],
) -> FoldResult:
    """`scores` is (miRNAs, diseases). `thresholds` gives the views that also get accuracy and the like."""
    positive, negative = scores[split.positives], scores[split.negatives]
    rng = np.random.default_rng([seed, *which, 1])
    drawn = rng.choice(len(negative), min(len(positive), len(negative)), replace=False)
    ranked_positives, ranked_negatives = (
        split.candidates & split.positives,
        split.candidates & ~split.positives,
    )
    views = {
        "balanced": (positive, negative[drawn]),
        "unbalanced": (positive, negative),
        "ranking": (scores[ranked_positives], scores[ranked_negatives]),
    }
    pooled = {view: Curve.of(*pair) for view, pair in views.items()}
    metrics = {view: {"auroc": curve.auroc, "aupr": curve.average_precision} for view, curve in pooled.items()}
    for view, threshold in thresholds.items():
        metrics[view] |= threshold_metrics(*views[view], threshold)

    by_disease = {
        column: Curve.of(scores[ranked_positives[:, column], column], scores[ranked_negatives[:, column], column])
        for column in np.flatnonzero(ranked_positives.any(axis=0)).tolist()
    }
    rows = {column: _disease_metrics(curve) for column, curve in by_disease.items()}
    precisions, hits = (np.array([row[key] for row in rows.values()]) for key in ("aupr", "hits20"))
    recalls = [f"recall@{top}" for top in _TOPS]
    metrics["ranking"] |= {"map": float(precisions.mean()), "hits20": float(hits.sum())}
    metrics["ranking"] |= _means(list(rows.values()), recalls)
    named = {name: rows[at] for name, at in diseases.items() if at in rows and by_disease[at].n_negatives}
    if named:
        metrics["diseases"] = _means(list(named.values()), ["auroc", "aupr", *recalls[1:]])

    weights = disease_weights(scores.shape[1], seed)
    tested = weights[list(rows)]
    resampled = {
        "aupr": _resampled_precision(scores, pooled["ranking"], split.candidates, ranked_positives, weights),
        "map": precisions @ tested / np.maximum(tested.sum(axis=0), 1),
        "hits20": hits @ tested,
    }
    return FoldResult(
        metrics=metrics,
        diseases=named,
        resampled={metric: values.tolist() for metric, values in resampled.items()},
        curves={
            view: {
                "roc": curve.roc_at(CURVE_POINTS).tolist(),
                "pr": curve.precision_at(CURVE_POINTS).tolist(),
            }
            for view, curve in pooled.items()
        },
    )


def _disease_metrics(curve: Curve) -> dict[str, float]:
    hits = curve.hits(_TOPS)
    row = {"aupr": curve.average_precision, "hits20": float(hits[0])}
    if curve.n_negatives:
        row["auroc"] = curve.auroc
    recalls = (hits / curve.positives.sum()).tolist()
    return row | {f"recall@{top}": recall for top, recall in zip(_TOPS, recalls, strict=True)}


def _means(rows: list[dict[str, float]], keys: list[str]) -> dict[str, float]:
    return {key: float(np.mean([row[key] for row in rows])) for key in keys}


def disease_weights(n_diseases: int, seed: int) -> np.ndarray:
    """(diseases, resamples): how often each disease is drawn. The same for every model and fold."""
    rng = np.random.default_rng([seed, 2])
    return rng.multinomial(n_diseases, np.full(n_diseases, 1 / n_diseases), RESAMPLES).T.astype(np.float32)


def _resampled_precision(
    scores: np.ndarray, curve: Curve, candidates: np.ndarray, positives: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Pooled average precision under each resample of the diseases, (resamples,)."""
    ascending = curve.thresholds[::-1]

    def new_at_each_threshold(cells: np.ndarray) -> np.ndarray:
        counts = []
        for column_scores, chosen in zip(scores.T, cells.T, strict=True):
            passed = np.searchsorted(ascending, np.sort(column_scores[chosen]), "right")
            counts.append(np.unique(len(ascending) - passed[passed > 0], return_counts=True))
        places, numbers = map(np.concatenate, zip(*counts, strict=True))
        starts = np.cumsum([0, *(len(place) for place, _ in counts)])
        return sparse.csc_array((numbers.astype(np.float32), places, starts), (len(ascending), len(weights))) @ weights

    found, called = new_at_each_threshold(positives), new_at_each_threshold(candidates)
    precision = found.cumsum(axis=0) / np.maximum(called.cumsum(axis=0), 1)
    return (found * precision).sum(axis=0, dtype=float) / np.maximum(found.sum(axis=0), 1)
