"""Resampling the diseases, for intervals."""

import numpy as np
from scipy import sparse

from mda_jax.evaluation.metrics import Curve

RESAMPLES = 500


def disease_weights(n_diseases: int, seed: int) -> np.ndarray:
    """(diseases, resamples): how often each disease is drawn. The same for every model and fold."""
    rng = np.random.default_rng([seed, 2])
    return rng.multinomial(n_diseases, np.full(n_diseases, 1 / n_diseases), RESAMPLES).T.astype(np.float32)


def resampled_precision(
    curve: Curve, scores: np.ndarray, positives: np.ndarray, negatives: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Pooled average precision under each resample, (resamples,). The three grids are (miRNAs, diseases)."""
    ascending = curve.thresholds[::-1]

    def new_at_each_threshold(cells: np.ndarray) -> np.ndarray:
        counts = []
        for column_scores, chosen in zip(scores.T, cells.T, strict=True):
            passed = np.searchsorted(ascending, np.sort(column_scores[chosen]), "right")
            counts.append(np.unique(len(ascending) - passed[passed > 0], return_counts=True))
        places, numbers = map(np.concatenate, zip(*counts, strict=True))
        starts = np.cumsum([0, *(len(place) for place, _ in counts)])
        return sparse.csc_array((numbers.astype(np.float32), places, starts), (len(ascending), len(weights))) @ weights

    found, called = new_at_each_threshold(positives), new_at_each_threshold(positives | negatives)
    precision = found.cumsum(axis=0) / np.maximum(called.cumsum(axis=0), 1)
    return (found * precision).sum(axis=0, dtype=float) / np.maximum(found.sum(axis=0), 1)
