"""Looking back: how the lists of an earlier day would have fared, and so what to expect of today's."""

import logging
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mda_jax.analysis import chance
from mda_jax.analysis.prediction import BANDS, Hits, Prediction, TrackRecord, band_of
from mda_jax.analysis.shortlist import Ranker
from mda_jax.analysis.training import Trainer
from mda_jax.data.dataset import Dataset
from mda_jax.data.time import cut_in_words, cut_time
from mda_jax.errors import InputError
from mda_jax.evaluation.leaks import require_independence
from mda_jax.evaluation.protocol import FoldId, Protocol
from mda_jax.evaluation.splits.time import default_cut

_log = logging.getLogger(__name__)
_TOP = 20
_EARLIER_SHARES = (0.4, 0.8)
_SHORTEST_PERIOD = 0.1  # Years.


class Backtest(NamedTuple):
    record: TrackRecord
    calibration: chance.Calibration
    unstudied: chance.Calibration

    def applied_to(self, prediction: Prediction) -> Prediction:
        """A prediction from all the reports, with the track record and a chance for each new pair."""
        by_place = chance.unstudied_chances(self.unstudied, len(prediction.data.mirnas))
        chances = chance.chances(prediction.data, prediction.scores, self.calibration, by_place)
        return replace(prediction, track_record=self.record, chances=chances, unstudied_chances=by_place)


def backtest(train: Trainer, data: Dataset, cut: int = 0) -> Backtest | None:
    """None if the data allows none and no `cut` was asked for."""
    if not data.is_dated and not cut:
        return None
    require_independence(data, "The backtest", " Or skip it with `--config.predict.backtest=false`.")
    try:
        return _look_back(train, data, cut or _default_cut(data))
    except InputError as error:
        if cut:
            raise
        _log.info("No look back is possible: %s", error)
        return None


def _default_cut(data: Dataset) -> int:
    """It leaves as long a period as the chances are for, unless that is too many or too few of the reports."""
    times = data.records.time[data.records.time > 0]
    return default_cut(data, float(np.clip(np.mean(times <= _last_time(times) - chance.HORIZON), *_EARLIER_SHARES)))


def _last_time(times: np.ndarray) -> float:
    return float(np.quantile(times, 0.998, method="higher"))  # The very last may be slips.


def _look_back(train: Trainer, data: Dataset, cut: int) -> Backtest:
    _log.info("Looking back: training on the reports up to %s; this includes compilation", cut_in_words(cut))
    split, times = Protocol(split="time", cut=cut).make_split(data, 0, FoldId()), data.records.time
    found = split.train.novelty.pooled(split.positives) & split.train.novelty.is_new
    if not found.any():
        raise InputError(f"No new pair was reported after {cut_in_words(cut)}.")
    years = max(_SHORTEST_PERIOD, _last_time(times[times > cut_time(cut)]) - float(split.train.records.time.max()))
    earlier = train(split.train)
    return Backtest(
        track_record(Ranker(earlier), found, cut, years),
        chance.calibrate(split.train, earlier.scores, found, years),
        chance.calibrate_unstudied(data.until(cut_time(cut)), data, years),
    )


def track_record(ranker: Ranker, found: np.ndarray, cut: int, years: float) -> TrackRecord:
    """How many of each top 20, as `rank` would have given it, are in `found` (miRNA groups, disease groups)."""
    hits = np.zeros((found.shape[1], len(Hits._fields) - 1))
    for disease in np.flatnonzero(found.any(axis=0)).tolist():
        lists = [ranker.ordered(disease, order) for order in ("score", "specificity", "popularity")]
        at_random = found[:, disease].sum() * min(1, _TOP / len(lists[0]))
        hits[disease] = *(found[own[:_TOP], disease].sum() for own in lists), at_random

    def mean(rows: np.ndarray) -> Hits:
        return Hits(len(rows), *(rows.sum(axis=0) / max(1, len(rows))).tolist())

    bands = band_of(ranker.known.sum(axis=0))
    return TrackRecord(cut, years, mean(hits), [mean(hits[bands == band]) for band in range(len(BANDS))])
