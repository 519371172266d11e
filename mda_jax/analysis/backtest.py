"""A track record: how the lists of an earlier day would have fared."""

import logging

import numpy as np

from mda_jax.analysis.prediction import Prediction, TrackRecord
from mda_jax.analysis.shortlist import Ranker
from mda_jax.analysis.training import Trainer
from mda_jax.data.dataset import Dataset
from mda_jax.errors import InputError
from mda_jax.evaluation.protocol import FoldId, Protocol
from mda_jax.evaluation.splits.time import default_cut

_log = logging.getLogger(__name__)
_TOP = 20


def backtest(train: Trainer, data: Dataset, cut: int = 0) -> TrackRecord | None:
    """None if the data allows none and no `cut` was asked for."""
    if not data.is_dated and not cut:
        return None
    protocol = Protocol(split="time", cut=cut or default_cut(data))
    _log.info("Looking back: training on the reports up to %s; this includes compilation", protocol.cut)
    try:
        split = protocol.make_split(data, 0, FoldId())
        return track_record(train(split.train), split.positives, protocol.cut)
    except InputError as error:
        if cut:
            raise
        _log.info("No look back is possible: %s", error)
        return None


def track_record(earlier: Prediction, later: np.ndarray, cut: int) -> TrackRecord:
    """The share of each top 20, as `rank` would have given it, that is in `later` (miRNAs, diseases)."""
    ranker = Ranker(earlier)
    active = np.flatnonzero(later.any(axis=0)).tolist()
    rates = {}
    for order in ("score", "specificity", "popularity"):
        hits = np.concatenate([later[ranker.ordered(column, order)[:_TOP], column] for column in active])
        rates[order] = float(hits.mean()) if len(hits) else 0.0
    chance = float(np.mean(later.sum(axis=0)[active] / (~earlier.data.known).sum(axis=0)[active]))
    return TrackRecord(cut, len(active), later.shape[1], chance=chance, **rates)
