"""The ways to hold pairs out."""

from dataclasses import dataclass, replace

import numpy as np
from ml_collections import ConfigDict

from mda_jax.data.dataset import LAST_YEAR, Dataset, require_dates
from mda_jax.data.groups import disease_groups, mirna_groups
from mda_jax.data.public import RELEASES, huang2019_pairs
from mda_jax.errors import InputError

FORECASTS = ("time", "huang2019")
_HMDD20_LAST_PMID = 23_766_411
_EARLIER_SHARE = 0.8
_FEWEST_PAIRS_A_FOLD = 2


@dataclass(frozen=True, eq=False)
class Split:
    """One fold. Models see `train` alone; the masks are (miRNAs, diseases) on its grid."""

    kind: str
    repeat: int
    fold: int
    train: Dataset
    positives: np.ndarray  # Held-out known pairs.
    negatives: np.ndarray  # The fold's unknown cells.
    candidates: np.ndarray  # What the ranking view scores.
    whole: Dataset  # Every known pair, for `all_known` features only.


def split_ids(protocol: ConfigDict) -> list[tuple[int, int]]:
    """Every (repeat, fold)."""
    folds = 1 if protocol.split in FORECASTS else protocol.folds
    return [(repeat, fold) for repeat in range(protocol.repeats) for fold in range(folds)]


def make_split(data: Dataset, protocol: ConfigDict, seed: int, repeat: int, fold: int) -> Split:
    """With `protocol.inner`, the training pairs of the first fold are split again in the same way."""
    cut = protocol.cut
    if protocol.inner:
        outer = _split(data, protocol, cut, np.random.default_rng([seed, 0, 0]), 0, 0)
        # Names that lost every pair to the outer fold would pass for names that have none.
        kept = (outer.train.known.any(axis) == outer.whole.known.any(axis) for axis in (1, 0))
        data, cut = outer.train.subset(*kept), 0
    return _split(data, protocol, cut, np.random.default_rng([seed, repeat, int(protocol.inner)]), repeat, fold)


def _split(data: Dataset, protocol: ConfigDict, cut: int, rng: np.random.Generator, repeat: int, fold: int) -> Split:
    kind = protocol.split
    if kind in FORECASTS:
        data, train, positives = _time(data, cut) if kind == "time" else _huang2019(data)
        held_out = ~train.known
    else:
        held_out = _dealt(data, kind, protocol.folds, rng) == fold
        train, positives = data.without(held_out), data.known & held_out
    rows, columns = train.known.any(axis=1, keepdims=True), train.known.any(axis=0, keepdims=True)
    if kind == "new_diseases":
        candidates = held_out & rows
    elif kind == "new_mirnas":
        candidates = held_out & columns
    else:
        candidates = ~train.known & rows & columns
    negatives = held_out & ~positives
    if not ((positives & candidates).any() and (candidates & ~positives).any() and negatives.any()):
        raise InputError(
            f"{data} is too small, too sparse or too full for the {kind} split: fold {fold + 1} needs a held-out "
            "pair and an unknown one among names that have training pairs. Add data, or change the protocol."
        )
    return Split(kind, repeat, fold, train, positives, negatives, candidates, data)


def _dealt(data: Dataset, kind: str, folds: int, rng: np.random.Generator) -> np.ndarray:
    """The fold of every cell, (miRNAs, diseases)."""
    if kind == "pairs":
        n_known = int(data.known.sum())
        if n_known < _FEWEST_PAIRS_A_FOLD * folds:
            raise InputError(f"{data} has too few pairs for {folds} folds. Add data, or lower protocol.folds.")
        dealt = np.empty(data.shape, np.int16)
        dealt[data.known] = _deal(n_known, folds, rng)
        dealt[~data.known] = _deal(data.known.size - n_known, folds, rng)
        return dealt
    groups = disease_groups(data) if kind == "new_diseases" else mirna_groups(data)
    if groups.max() + 1 < folds:
        raise InputError(
            f"{data} has only {groups.max() + 1} distinct {kind.removeprefix('new_')} for {folds} folds. "
            "Lower protocol.folds, or use protocol.split=pairs."
        )
    dealt = _deal(groups.max() + 1, folds, rng)[groups]
    return np.broadcast_to(dealt if kind == "new_diseases" else dealt[:, None], data.shape)


def _deal(count: int, folds: int, rng: np.random.Generator) -> np.ndarray:
    return rng.permutation(np.tile(np.arange(folds, dtype=np.int16), count // folds + 1)[:count])


def default_cut(data: Dataset) -> int:
    """The year, or the PMID rounded to 100,000, that leaves about a fifth of the reports after it."""
    dates = data.records.date[data.records.date > 0]
    cut = int(
        np.quantile(dates[dates < dates.max()], min(1, _EARLIER_SHARE / np.mean(dates < dates.max())), method="lower")
    )
    rounded = round(cut, -5)
    return rounded if cut > LAST_YEAR and abs(np.mean(dates <= rounded) - _EARLIER_SHARE) < 0.02 else cut


def _time(data: Dataset, cut: int) -> tuple[Dataset, Dataset, np.ndarray]:
    """Names first seen after the cut leave the grid, so that nothing later shapes the training data."""
    require_dates(data, "The time split")
    cut = cut or default_cut(data)
    dates = data.records.pmid if cut > LAST_YEAR else data.records.year
    if not ((dates > cut).any() and ((dates > 0) & (dates <= cut)).any()):
        given = data.records.date[data.records.date > 0]
        raise InputError(
            f"protocol.cut is {cut}, but the dates of {data.release} run from {given.min()} to {given.max()}."
        )
    earlier = data.until(cut)
    seen = earlier.known.sum(axis=1) > 0, earlier.known.sum(axis=0) > 0
    # An undated report may be old, so its pair cannot count as a discovery: it is taken as known.
    train = replace(earlier, records=data.records.select(dates <= cut))
    data, train = data.subset(*seen), train.subset(*seen)
    return data, train, data.known & ~train.known


def _huang2019(data: Dataset) -> tuple[Dataset, Dataset, np.ndarray]:
    if data.release != RELEASES["hmdd20"]:
        raise InputError("The huang2019 split trains on HMDD v2.0. Set data.source=hmdd20.")
    return data, data.with_targets_until(_HMDD20_LAST_PMID), huang2019_pairs(data)
