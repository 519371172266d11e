"""Episodes: the real task, posed inside the training data. Some reports are visible, and others are to be found."""

from typing import NamedTuple

import numpy as np

from mda_jax.data.dataset import Dataset
from mda_jax.models.fusion.settings import FusionSettings

_FIRST_CUT, _LAST_CUT = 0.5, 0.9  # As shares of the reports.
_HORIZON = 0.25
# An entity hidden whole brings all its pairs at once. Its odds are marked down by this log factor more
# than that accounts for, since one that really has no known pair is seldom as well connected.
_COLD_DISCOUNT = 0.5
_LARGEST_POSITIVE_SHARE = 0.25


class Episode(NamedTuple):
    """Sampled cells, each array (examples,), sorted by disease."""

    visible: Dataset
    mirnas: np.ndarray
    diseases: np.ndarray
    labels: np.ndarray
    offsets: np.ndarray  # Log-odds that come from the sampling and hiding, and so are not to be learned.


class Planner:
    """With no `hidden_share`: foresee the next period from an earlier cut. Otherwise: find that share of the pairs."""

    def __init__(self, settings: FusionSettings, data: Dataset, seed: int, hidden_share: float) -> None:
        self._settings, self._data, self._seed, self._hidden_share = settings, data, seed, hidden_share
        rng = np.random.default_rng(seed)
        self._turns = [rng.random(size) for size in data.shape]
        self._pair_turns = rng.permutation(data.known.sum()) / data.known.sum()
        # Where many entities have no pair, serving those is much of the task.
        self._cold_shares = [
            settings.cold_share and max(settings.cold_share * usual, np.mean(~data.known.any(axis)) / 2)
            for axis, usual in ((1, 0.5), (0, 1))
        ]

    def episode(self, index: int, count: int, allowed: np.ndarray | None) -> Episode:
        """Episode `index` of `count`. `allowed` (miRNAs, diseases) limits the cells that it may sample."""
        data = self._data
        cold_rows, cold_columns = (
            (turns + index * share) % 1 < share for turns, share in zip(self._turns, self._cold_shares, strict=True)
        )
        cold = cold_rows[:, None] | cold_columns
        if self._hidden_share:
            hidden = cold.copy()
            hidden[data.known] |= (self._pair_turns + index * self._hidden_share) % 1 < self._hidden_share
            visible = data.without(hidden)
            wanted, usable = data.known & hidden, ~visible.known
            cold_offset = _COLD_DISCOUNT - np.log(self._hidden_share)
        else:
            earlier, later = self._two_periods(_FIRST_CUT + (_LAST_CUT - _FIRST_CUT) * (index + 0.5) / count)
            visible, wanted, cold_offset = earlier.without(cold), later.known & ~earlier.known, 0.0
            # A miRNA that is listed before its first report is sure to get one.
            usable = ~earlier.known & earlier.known.any(axis=1, keepdims=True)
        # An entity with no training pair at all may be one whose pairs are held out: it is no negative.
        usable &= data.known.any(axis=1, keepdims=True) & data.known.any(axis=0)
        if allowed is not None:
            usable &= allowed
        rng = np.random.default_rng([self._seed, index])
        rows, columns, offsets = _sample(rng, visible.known, wanted & usable, usable, self._settings.examples // count)
        offsets += cold_offset * cold[rows, columns]
        return Episode(visible, rows, columns, wanted[rows, columns], offsets.astype(np.float32))

    def _two_periods(self, share: float) -> tuple[Dataset, Dataset]:
        dates = np.sort(self._data.records.time[self._data.records.time > 0])
        cut = min(dates[int(share * len(dates))], dates[dates < dates[-1]][-1])
        end = max(dates[min(len(dates) - 1, int((share + _HORIZON) * len(dates)))], dates[dates > cut][0])
        return self._data.until(cut), self._data.until(end)


def _sample(
    rng: np.random.Generator, visible: np.ndarray, wanted: np.ndarray, usable: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """At most `size` cells: the wanted ones, and others drawn with a lean to the popular, which are the hard ones."""
    positives = rng.permutation(np.flatnonzero(wanted))
    kept = positives[: max(1, int(_LARGEST_POSITIVE_SHARE * size))]
    n_drawn = size - len(kept)
    row_chances, column_chances = (
        np.sqrt(counts) / np.sqrt(counts).sum() for counts in (visible.sum(axis=1) + 2.0, wanted.sum(axis=0) + 0.3)
    )
    rows, columns = (rng.choice(len(chances), n_drawn, p=chances) for chances in (row_chances, column_chances))
    drawn = (rows * visible.shape[1] + columns)[usable[rows, columns] & ~wanted[rows, columns]]
    rows, columns = np.divmod(np.concatenate([kept, drawn]), visible.shape[1])
    order = np.argsort(columns, kind="stable")
    rows, columns = rows[order], columns[order]
    kept_share = max(1, len(kept)) / max(1, len(positives))
    return rows, columns, np.log(kept_share / (n_drawn * row_chances[rows] * column_chances[columns]))
