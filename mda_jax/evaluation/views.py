"""From one fold's scores to its figures in every view."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse

from mda_jax.data.dataset import Dataset
from mda_jax.data.names import fold
from mda_jax.errors import InputError
from mda_jax.evaluation.metrics import Ranking, threshold_metrics
from mda_jax.evaluation.splits import Split

RECALL_TOPS = tuple(range(30, 241, 30))
CURVE_POINTS = np.linspace(0, 1, 201)
RESAMPLES = 500
_TOPS = (20, *RECALL_TOPS)

FoldResult = dict[str, Any]  # JSON: `metrics`, `curves`, `diseases` and `resampled`.


def metric_names(with_diseases: bool) -> list[str]:
    """Every `view.metric` that all models get."""
    recalls = [f"recall@{top}" for top in RECALL_TOPS]
    extra = {"balanced": [], "unbalanced": [], "ranking": ["map", "hits20", "recall@20", *recalls]}
    extra |= {"diseases": recalls} if with_diseases else {}
    return [f"{view}.{metric}" for view, own in extra.items() for metric in ("auroc", "aupr", *own)]


def find_diseases(data: Dataset, names: tuple[str, ...]) -> dict[str, int]:
    """Each name's column: by spelling, else by MeSH descriptor; of several, the one with most pairs."""
    folded, descriptors = np.array(list(map(fold, data.diseases))), np.array(data.annotations.descriptors)
    counts, columns = data.known.sum(axis=0), {}
    for name in names:
        fits = folded == fold(name)
        if not fits.any():
            fits = descriptors == (data.annotations.mesh.resolve(name) or "?")
        if not fits.any():
            raise InputError(
                f"protocol.diseases names {name!r}, which is not in {data.release}. "
                "Name others, separated by ';', or none with --config.protocol.diseases=''."
            )
        columns[name] = int(np.where(fits, counts, -1).argmax())
    return columns


def score_fold(
    scores: np.ndarray,
    split: Split,
    seed: int,
    diseases: Mapping[str, int],
    thresholds: Mapping[str, float],
) -> FoldResult:
    """`scores` is (miRNAs, diseases). `thresholds` gives the views that also get accuracy and the like."""
    positive, negative = scores[split.positives], scores[split.negatives]
    rng = np.random.default_rng([seed, split.repeat, split.fold, 1])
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
    pooled = {view: Ranking.of(*pair) for view, pair in views.items()}
    metrics = {view: {"auroc": ranking.auroc, "aupr": ranking.average_precision} for view, ranking in pooled.items()}
    for view, threshold in thresholds.items():
        metrics[view] |= threshold_metrics(*views[view], threshold)

    by_disease = {
        column: Ranking.of(scores[ranked_positives[:, column], column], scores[ranked_negatives[:, column], column])
        for column in np.flatnonzero(ranked_positives.any(axis=0)).tolist()
    }
    rows = {column: _disease_metrics(ranking) for column, ranking in by_disease.items()}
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
    return {
        "metrics": metrics,
        "diseases": named,
        "resampled": {metric: values.tolist() for metric, values in resampled.items()},
        "curves": {
            view: {
                "roc": ranking.roc_at(CURVE_POINTS).tolist(),
                "pr": ranking.precision_at(CURVE_POINTS).tolist(),
            }
            for view, ranking in pooled.items()
        },
    }


def _disease_metrics(ranking: Ranking) -> dict[str, float]:
    hits = ranking.hits(_TOPS)
    row = {"aupr": ranking.average_precision, "hits20": float(hits[0])}
    if ranking.n_negatives:
        row["auroc"] = ranking.auroc
    recalls = (hits / ranking.positives.sum()).tolist()
    return row | {f"recall@{top}": recall for top, recall in zip(_TOPS, recalls, strict=True)}


def _means(rows: list[dict[str, float]], keys: list[str]) -> dict[str, float]:
    return {key: float(np.mean([row[key] for row in rows])) for key in keys}


def disease_weights(n_diseases: int, seed: int) -> np.ndarray:
    """(diseases, resamples): how often each disease is drawn. The same for every model and fold."""
    rng = np.random.default_rng([seed, 2])
    return rng.multinomial(n_diseases, np.full(n_diseases, 1 / n_diseases), RESAMPLES).T.astype(np.float32)


def _resampled_precision(
    scores: np.ndarray, ranking: Ranking, candidates: np.ndarray, positives: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Pooled average precision under each resample of the diseases, (resamples,)."""
    ascending = ranking.thresholds[::-1]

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
