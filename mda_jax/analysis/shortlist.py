"""Ordering a prediction's candidates, and giving each its reasons."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mda_jax.analysis.prediction import Prediction

ORDERS = ("score", "specificity")
_CITED = 2  # Known pairs cited on each side.
_LEAST_RELATEDNESS = 0.1
_RANK_DAMPING = 10  # Keeps a move from 3rd to 1st from outweighing one from 200th to 20th.

Cell = tuple[int, int]


class Candidate(NamedTuple):
    row: int
    column: int
    score: float
    specificity: float  # log2 of how many times higher it ranks here than its fame alone would put it.
    contributions: dict[str, float]  # Against the disease's average candidate.
    earlier: tuple[str, Cell] | None  # How, and where, it has in effect been reported already.
    cited: list[Cell]  # Known pairs: this miRNA with related diseases, then related miRNAs with this disease.
    support: list[bool | None]  # For each source of evidence; None where it does not cover the disease.


class Support(NamedTuple):
    """How often one source lists the shortlist, beside what that is worth. None if it lacks the disease."""

    source: str
    hits: int | None
    popularity_hits: int | None
    base_rate: float | None


def standardised(scores: np.ndarray) -> np.ndarray:
    """Each disease's scores with mean 0 and spread 1, (miRNAs, diseases)."""
    spread = scores.std(axis=0)
    return (scores - scores.mean(axis=0)) / np.where(spread > 0, spread, 1)


def _places(values: np.ndarray) -> np.ndarray:
    """1 + how many values are higher."""
    return 1 + np.searchsorted(np.sort(-values), -values)


class Ranker:
    def __init__(self, prediction: Prediction) -> None:
        self.prediction, self.data = prediction, prediction.data
        identity = self.data.mirna_identity
        self.twins = [identity.rows_of[group] for group in identity.groups]
        # Known, or only another locus, spelling or vaguer name of a known miRNA.
        self.covered = np.array(
            [
                self.data.known[[*rows, *identity.members.get(row, ())]].any(axis=0)
                for row, rows in enumerate(self.twins)
            ]
        )
        self._degrees = self.data.known.sum(axis=1)
        self._has_twin = np.array([len(rows) > 1 for rows in self.twins])
        self._vaguer = defaultdict(list)
        for generic, members in self.data.mirna_identity.members.items():
            for member in members:
                self._vaguer[member].append(generic)
        self._pmids = defaultdict(list)
        for row, column, pmid in zip(*(field.tolist() for field in self.data.records[:3]), strict=True):
            if pmid:
                self._pmids[row, column].append(pmid)

    def pmids(self, cell: Cell) -> list[int]:
        """The papers on a known pair, the latest first."""
        return sorted(self._pmids.get(cell, ()), reverse=True)

    def specificity(self, column: int) -> np.ndarray:
        """(miRNAs,); 0 for those that are not candidates."""
        is_open, ratios = ~self.covered[:, column], np.zeros(len(self.data.mirnas))
        by_fame, here = (
            _places(self.prediction.fame[is_open]),
            _places(self.prediction.scores[is_open, column]),
        )
        ratios[is_open] = np.log2((by_fame + _RANK_DAMPING) / (here + _RANK_DAMPING))
        return ratios

    def ordered(self, column: int, order: str) -> np.ndarray:
        """A disease's candidate rows by `score`, `specificity` or `popularity`; a miRNA's loci appear once."""
        scores = self.prediction.scores[:, column]
        key = self.specificity(column) if order == "specificity" else self._degrees if order == "popularity" else scores
        rows = np.argsort(-key, kind="stable")
        rows = rows[~self.covered[rows, column]]
        repeats: set[int] = set()
        keep = np.ones(len(key), bool)
        for row in rows[self._has_twin[rows]].tolist():
            keep[row] = row not in repeats
            if keep[row]:
                repeats.update(self.twins[row])
        return rows[keep[rows]]

    def listed(self, column: int) -> list[set[int] | None]:
        """For each source of evidence, the rows that it lists for a disease."""
        key = self.data.disease_identity.keys[column]
        return [set(source.supported[key]) if key in source.supported else None for source in self.prediction.evidence]

    def describe(self, column: int, rows: list[int]) -> list[Candidate]:
        prediction, known = self.prediction, self.data.known
        specificity, listed = self.specificity(column), self.listed(column)
        is_open = ~self.covered[:, column]
        parts = {name: part[:, column].astype(float) for name, part in prediction.contributions.items()}
        parts = {name: part - part[is_open].sum() / max(1, is_open.sum()) for name, part in parts.items()}
        kindred = self.data.disease_identity.kindred(column)
        reported = self.covered[rows][:, [other for other, _ in kindred]]

        closest = np.argsort(-prediction.disease_relatedness[column].astype(np.float32), kind="stable")
        closest = closest[prediction.disease_relatedness[column, closest] >= _LEAST_RELATEDNESS]
        has_close = known[rows][:, closest]
        partners = np.flatnonzero(known[:, column])
        nearness = prediction.mirna_relatedness[rows][:, partners].astype(np.float32)
        nearest = np.argsort(-nearness, axis=1, kind="stable")[:, :_CITED]

        candidates = []
        for at, row in enumerate(rows):
            cited = [(row, other) for other in closest[has_close[at]][:_CITED].tolist()]
            cited += [(int(partners[k]), column) for k in nearest[at] if nearness[at, k] >= _LEAST_RELATEDNESS]
            candidates.append(
                Candidate(
                    row,
                    column,
                    float(prediction.scores[row, column]),
                    float(specificity[row]),
                    {name: float(part[row]) for name, part in parts.items()},
                    self._earlier(row, column, kindred[reported[at].argmax()] if reported[at].any() else None),
                    cited,
                    [None if own is None else row in own for own in listed],
                )
            )
        return candidates

    def _earlier(self, row: int, column: int, kindred: tuple[int, str] | None) -> tuple[str, Cell] | None:
        known = self.data.known
        if kindred:
            other, relation = kindred
            same = [row, *self.twins[row], *self.data.mirna_identity.members.get(row, ())]
            return relation, (next(own for own in same if known[own, other]), other)
        return next((("vaguer name", (own, column)) for own in self._vaguer.get(row, ()) if known[own, column]), None)

    def support(self, column: int, rows: Sequence[int]) -> list[Support]:
        everyone = self.ordered(column, "popularity").tolist()
        return [
            Support(source.name, None, None, None)
            if listed is None
            else Support(
                source.name,
                len(listed.intersection(rows)),
                len(listed.intersection(everyone[: len(rows)])),
                len(listed.intersection(everyone)) / max(1, len(everyone)),
            )
            for source, listed in zip(self.prediction.evidence, self.listed(column), strict=True)
        ]
