"""Reports, as columns of equal length."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from mda_jax.data.time import report_times

TEXT_FIELDS = ("category", "sentence")
HALF_LIFE = 0.15  # As a share of all reports.


def numbered(texts: Iterable[str]) -> tuple[list[int], list[str]]:
    """Each text's place among the distinct ones, and those."""
    places: dict[str, int] = {}
    return [places.setdefault(text, len(places)) for text in texts], list(places)


class Records(NamedTuple):
    """One entry per report of a pair, each field (reports,). A PMID, year or day of 0 is unknown."""

    mirna: np.ndarray
    disease: np.ndarray
    pmid: np.ndarray
    year: np.ndarray  # As the source states it; `time` also dates those that have only a PMID.
    causal: np.ndarray
    day: np.ndarray  # Of the year, from 1.
    source: np.ndarray  # An index into the data set's `sources`.
    category: np.ndarray  # The kind of evidence, as text.
    sentence: np.ndarray

    @classmethod
    def of(cls, mirna: np.ndarray, disease: np.ndarray, **given: Any) -> Records:
        """The fields that are not given are unknown."""
        numbers, text = np.zeros(len(mirna), int), np.full(len(mirna), "", object)
        unknown = cls(mirna, disease, numbers, numbers, numbers > 0, numbers, numbers, text, text)
        return unknown._replace(**{name: np.asarray(own, getattr(unknown, name).dtype) for name, own in given.items()})

    @classmethod
    def from_matrix(cls, known: np.ndarray) -> Records:
        return cls.of(*np.nonzero(known))

    @classmethod
    def joined(cls, parts: Sequence[Records]) -> Records:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def select(self, chosen: np.ndarray) -> Records:
        return Records(*(column[chosen] for column in self))

    @property
    def time(self) -> np.ndarray:
        """Years with a fraction; 0 for an undated report, which so counts as the oldest."""
        return report_times(self.pmid, self.year, self.day)

    def recency(self, half_life: float = HALF_LIFE) -> np.ndarray:
        """A report's weight halves each time that `half_life` of all reports come after it."""
        time = self.time
        return 0.5 ** ((1 - np.searchsorted(np.sort(time), time, "right") / len(time)) / half_life)

    def grid(self, shape: tuple[int, int], weights: np.ndarray) -> np.ndarray:
        """The sum of `weights` (reports,) in each cell, (miRNAs, diseases)."""
        sums = np.zeros(shape, np.float32)
        np.add.at(sums, (self.mirna, self.disease), weights)
        return sums

    def distinct(self) -> Records:
        """One record per pair and paper, in a fixed order, with all that its rows say."""
        keys = self.day, self.year, self.pmid, self.disease, self.mirna
        order = np.lexsort((~self.causal, *keys))
        identity = np.stack(keys)[:, order]
        is_first = np.r_[True, (identity[:, 1:] != identity[:, :-1]).any(axis=0)]
        merged, kept_at = self.select(order[is_first]), np.cumsum(is_first) - 1
        for name in TEXT_FIELDS:
            kept, repeats = getattr(merged, name), getattr(self, name)[order[~is_first]]
            for at, text in zip(kept_at[~is_first].tolist(), repeats, strict=True):
                if text and text not in kept[at].split(" | "):
                    kept[at] = f"{kept[at]} | {text}" if kept[at] else text
        return merged


class Targets(NamedTuple):
    """One entry per report of a miRNA's target gene, each field (reports,)."""

    mirna: np.ndarray = np.zeros(0, int)
    gene: np.ndarray = np.zeros(0, "U1")
    pmid: np.ndarray = np.zeros(0, int)

    def select(self, chosen: np.ndarray) -> Targets:
        return Targets(*(column[chosen] for column in self))
