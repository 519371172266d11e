"""Metrics of scores against 0/1 labels. Tied scores are one threshold, or an average over their orders."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np


class Curve(NamedTuple):
    """Counts at each distinct score of a positive, from the highest down; each array is (thresholds,).

    Only these thresholds move a curve up, so every metric follows from them without ranking the negatives.
    """

    thresholds: np.ndarray
    positives: np.ndarray  # Exactly at the threshold.
    negatives_above: np.ndarray
    negatives_tied: np.ndarray
    n_negatives: int

    @classmethod
    def of(cls, positive_scores: np.ndarray, negative_scores: np.ndarray) -> "Curve":
        thresholds, positives = (array[::-1] for array in np.unique(positive_scores, return_counts=True))
        negatives = np.sort(negative_scores)
        below, up_to = (np.searchsorted(negatives, thresholds, side) for side in ("left", "right"))  # type: ignore[call-overload]
        return cls(thresholds, positives, len(negatives) - up_to, up_to - below, len(negatives))

    @property
    def auroc(self) -> float:
        misordered = self.positives @ (self.negatives_above + self.negatives_tied / 2)
        return float(1 - misordered / (self.positives.sum() * self.n_negatives))

    @property
    def precisions(self) -> np.ndarray:
        found = np.cumsum(self.positives)
        return found / (found + self.negatives_above + self.negatives_tied)

    @property
    def average_precision(self) -> float:
        return float(self.positives @ self.precisions / self.positives.sum())

    def hits(self, tops: Sequence[int]) -> np.ndarray:
        """The expected number of positives among the first k, for each k in `tops`."""
        above = np.cumsum(self.positives) - self.positives + self.negatives_above
        room = (np.asarray(tops)[:, None] - above) / (self.positives + self.negatives_tied)
        return np.clip(room, 0, 1) @ self.positives

    def roc_at(self, false_positive_rates: np.ndarray) -> np.ndarray:
        found = np.cumsum(self.positives)
        x = np.stack([self.negatives_above, self.negatives_above + self.negatives_tied], axis=1).ravel()
        y = np.stack([found - self.positives, found], axis=1).ravel()
        return np.interp(false_positive_rates, x / self.n_negatives, y / found[-1], left=0)

    def precision_at(self, recalls: np.ndarray) -> np.ndarray:
        found = np.cumsum(self.positives)
        return self.precisions[np.searchsorted(found / found[-1], recalls)]


def _rank(labels: np.ndarray, scores: np.ndarray) -> Curve:
    labels, scores = np.asarray(labels, bool), np.asarray(scores)
    if labels.all() or not labels.any():
        raise ValueError("The labels must hold both a 1 and a 0.")
    return Curve.of(scores[labels], scores[~labels])


def auroc(labels: np.ndarray, scores: np.ndarray) -> float:
    """The area under the ROC curve; `labels` and `scores` have one shape."""
    return _rank(labels, scores).auroc


def average_precision(labels: np.ndarray, scores: np.ndarray) -> float:
    """The area under the precision-recall curve, by steps; `labels` and `scores` have one shape."""
    return _rank(labels, scores).average_precision


def hits(labels: np.ndarray, scores: np.ndarray, top: int) -> float:
    """The positives among the `top` highest scores, averaged over the orders of ties."""
    return float(_rank(labels, scores).hits([top])[0])


def threshold_metrics(positive_scores: np.ndarray, negative_scores: np.ndarray, threshold: float) -> dict[str, float]:
    true_positives, false_positives = (
        int((scores >= threshold).sum()) for scores in (positive_scores, negative_scores)
    )
    called, actual = true_positives + false_positives, len(positive_scores)
    return {
        "accuracy": (true_positives + len(negative_scores) - false_positives) / (actual + len(negative_scores)),
        "precision": true_positives / max(called, 1),
        "recall": true_positives / actual,
        "f1": 2 * true_positives / (called + actual),
    }
