"""The chance that a new pair is reported within about two years, calibrated on an earlier period.

It is a logistic function of a candidate's places, in its disease's list and among all pairs, and of how much is
published on the disease. Places, unlike scores, mean the same for any model and from one training to the next.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from mda_jax.analysis.ordering import falling_order
from mda_jax.data.dataset import Dataset

HORIZON = 2.0  # Years.
_ALL_PLACES, _PLACES_GROWTH = 50, 1.1  # Fitting takes each of the first places, and then ever fewer.
_RIDGE = 0.3  # Keeps a fit on a handful of discoveries finite.
_KNOTS, _TOP, _FAMOUS = 400, 20, 100


class Calibration(NamedTuple):
    weights: np.ndarray  # Of `_features`.
    years: float  # The length of the period that they were fitted on.

    def over_horizon(self, log_odds: np.ndarray) -> np.ndarray:
        return -np.expm1(-np.logaddexp(0, log_odds) * HORIZON / self.years)


class _Lists:
    """Each disease's new candidates in order."""

    def __init__(self, data: Dataset, scores: np.ndarray) -> None:
        self._scores, self._is_new = np.asfortranarray(data.novelty.pooled(scores)), data.novelty.is_new
        ascending = np.sort(self._scores[self._is_new])
        places = np.unique(np.geomspace(1, max(1, len(ascending)), _KNOTS).astype(int))[::-1]
        self._knots = (ascending[-places], np.log(places)) if len(ascending) else ([0.0], [0.0])
        records, groups, known = data.records, data.disease_identity.groups, data.novelty.known
        times = records.time
        # A paper counts once, however many miRNAs it names.
        papers = np.where(records.pmid > 0, records.pmid, -np.arange(len(times)))
        _, firsts = np.unique(papers * len(groups) + groups[records.disease], return_index=True)
        recency = 0.5 ** ((times.max() - times[firsts]) / HORIZON)
        activity = np.bincount(groups[records.disease[firsts]], recency, known.shape[1]) + 0.5
        self.degrees, fame = known.sum(axis=0), known.sum(axis=1) + 0.5
        # All three are relative, since the counts grow from year to year and the yield of a list does not.
        self._activity = np.log(activity / activity.mean())
        self._standing = np.log1p(_TOP * self.degrees / self.degrees[self.degrees > 0].mean())
        self._fame = np.log(fame / np.sort(fame)[-_FAMOUS:].mean())

    def of(self, disease: int) -> tuple[np.ndarray, np.ndarray]:
        """Its candidates (candidates,), and their features (candidates, 7)."""
        mirnas = np.flatnonzero(self._is_new[:, disease])
        mirnas = mirnas[falling_order(self._scores[mirnas, disease])]
        overall = np.interp(self._scores[mirnas, disease], *self._knots)
        fame_left = self._fame[mirnas[:_TOP]].sum() / _TOP  # A well-studied disease has used the famous ones up.
        of_disease = [self._standing[disease], self._standing[disease] ** 2 / 5, self._activity[disease], fame_left]
        return mirnas, np.column_stack([_by_place(len(mirnas)), -overall, np.tile(of_disease, (len(mirnas), 1))])


def _by_place(count: int) -> np.ndarray:
    return np.column_stack([np.ones(count), -np.log(np.arange(count) + 3)])


def _fitted_places(count: int) -> np.ndarray:
    later = (_ALL_PLACES * _PLACES_GROWTH ** np.arange(60)).astype(int)
    return np.r_[: min(count, _ALL_PLACES), later[later < count]]


def _logistic(features: np.ndarray, hits: np.ndarray, trials: float, places: int) -> np.ndarray:
    """The first weight is the intercept. The next `places` are not negative, so a chance falls down a list."""

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds, pull = features @ weights, _RIDGE * np.r_[0.01 * weights[0], weights[1:]]
        value = np.sum(trials * np.logaddexp(0, log_odds) - hits * log_odds) + pull @ weights / 2
        return value, features.T @ (trials * expit(log_odds) - hits) + pull

    bounds = [(0 if 0 < at <= places else None, None) for at in range(features.shape[1])]
    return minimize(loss, np.zeros(features.shape[1]), jac=True, bounds=bounds).x


def calibrate(earlier: Dataset, scores: np.ndarray, found: np.ndarray, years: float) -> Calibration:
    """`scores` are from `earlier` alone. `found` (miRNA groups, disease groups) was reported in the next `years`."""
    lists, features, hits = _Lists(earlier, scores), [], []
    for disease in np.flatnonzero(lists.degrees).tolist():
        mirnas, own = lists.of(disease)
        places = _fitted_places(len(mirnas))
        features.append(own[places])
        hits.append(found[mirnas[places], disease])
    return Calibration(_logistic(np.vstack(features), np.concatenate(hits), 1, places=2), years)


def calibrate_unstudied(earlier: Dataset, later: Dataset, years: float) -> Calibration:
    """For a disease with no known miRNA, by place alone. The two data sets have one grid.

    Those that are in the data are there because they gained a miRNA. So the trials are all diseases of the
    hierarchy that had none, each with its candidates in order of popularity.
    """
    novelty, identity = earlier.novelty, earlier.disease_identity
    popular, hits = falling_order(novelty.known.sum(axis=1)), np.zeros(len(novelty.known))
    had_none = ~novelty.known.any(axis=0)
    for disease in np.flatnonzero(had_none).tolist():
        found = later.novelty.known[popular[novelty.is_new[popular, disease]], disease]
        hits[: len(found)] += found
    trials = max(1, had_none.sum() + len(earlier.annotations.mesh.descriptors.keys() - identity.group_with.keys()))
    places = _fitted_places(len(hits))
    return Calibration(_logistic(_by_place(len(hits))[places], hits[places], trials, places=1), years)


def unstudied_chances(calibration: Calibration, count: int) -> np.ndarray:
    """(count,): by place in the list of a disease with no known miRNA."""
    return calibration.over_horizon(_by_place(count) @ calibration.weights).astype(np.float32)


def chances(data: Dataset, scores: np.ndarray, calibration: Calibration, unstudied: np.ndarray) -> np.ndarray:
    """(miRNAs, diseases); NaN for a pair that is not new."""
    lists, grid = _Lists(data, scores), np.full(data.novelty.known.shape, np.nan, np.float16, order="F")
    for disease, degree in enumerate(lists.degrees):
        mirnas, features = lists.of(disease)
        grid[mirnas, disease] = (
            calibration.over_horizon(features @ calibration.weights) if degree else unstudied[: len(mirnas)]
        )
    return grid.T[np.ix_(data.disease_identity.groups, data.mirna_identity.groups)].T  # Columns stay in one piece.
