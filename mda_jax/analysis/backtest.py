"""A track record: how the lists of an earlier day would have fared."""

import logging

import numpy as np

from mda_jax.analysis.prediction import Prediction, TrackRecord
from mda_jax.analysis.shortlist import Ranker
from mda_jax.analysis.training import Trainer
from mda_jax.data.dataset import Dataset
from mda_jax.data.time import cut_in_words
from mda_jax.errors import InputError
from mda_jax.evaluation.leaks import require_independence
from mda_jax.evaluation.protocol import FoldId, Protocol
from mda_jax.evaluation.splits.time import default_cut

_log = logging.getLogger(__name__)
_TOP = 20


def backtest(train: Trainer, data: Dataset, cut: int = 0) -> TrackRecord | None:
    """None if the data allows none and no `cut` was asked for."""
    if not data.is_dated and not cut:
        return None
    require_independence(data, "The backtest", " Or skip it with `--config.predict.backtest=false`.")
    protocol = Protocol(split="time", cut=cut or default_cut(data))
    _log.info("Looking back: training on the reports up to %s; this includes compilation", cut_in_words(protocol.cut))
    try:
        split = protocol.make_split(data, 0, FoldId())
        return track_record(train(split.train), split.positives, protocol.cut)
    except InputError as error:
        if cut:
            raise
        _log.info("No look back is possible: %s", error)
        return None


def track_record(earlier: Prediction, later: np.ndarray, cut: int) -> TrackRecord:
    """How many of each top 20, as `rank` would have given it, are in `later` (miRNAs, diseases)."""
    ranker, novelty = Ranker(earlier), earlier.data.novelty
    found = novelty.pooled(later) & novelty.is_new
    active = np.flatnonzero(found.any(axis=0)).tolist()
    if not active:
        raise InputError(f"No new pair was reported after {cut_in_words(cut)}.")
    hits = {
        order: float(np.mean([found[ranker.ordered(disease, order)[:_TOP], disease].sum() for disease in active]))
        for order in ("score", "specificity", "popularity")
    }
    offered = novelty.is_new.sum(axis=0)[active]
    chance = float(np.mean(found.sum(axis=0)[active] * np.minimum(1, _TOP / offered)))
    return TrackRecord(cut, len(active), found.shape[1], chance=chance, **hits)
