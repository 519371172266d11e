"""Ordering a prediction's candidates, and giving each its reasons.

A miRNA and a disease are numbered by their groups in `data/identity.py`, so that all names get one answer.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from mda_jax.analysis.ordering import falling_order
from mda_jax.analysis.prediction import Prediction
from mda_jax.data.names import mirna_stem, mirnas_in
from mda_jax.data.novelty import Status

ORDERS = ("score", "specificity")
STATUSES = ("new", "all")
_CITED = 2  # Known pairs cited on each side.
_LEAST_RELATEDNESS = 0.1
_RANK_DAMPING = 10  # Keeps a move from 3rd to 1st from outweighing one from 200th to 20th.
# Chosen on cuts before PMID 28,000,000: with all of its fame discounted, a list finds half as much.
_FAME_WEIGHT, _SPECIFIC_AMONG = 0.85, 60
_FEWEST_DISEASES = 3  # For a miRNA to be offered as specific; or as many as the median miRNA has.

Pair = tuple[int, int]  # A miRNA and a disease.


class Candidate(NamedTuple):
    mirna: int
    disease: int
    score: float
    chance: float | None  # Of being reported within about two years.
    specificity: float
    contributions: dict[str, float]  # Against the disease's average candidate.
    status: Status
    cited: list[Pair]  # Known pairs: this miRNA with related diseases, then related miRNAs with this disease.
    support: list[bool | None]  # For each source of evidence; None where it does not cover the disease.

    @property
    def pair(self) -> Pair:
        return self.mirna, self.disease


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


def _log_places(falling: np.ndarray) -> np.ndarray:
    """Of values in falling order, 0 for the first. Equal values share a place."""
    return np.log2((1 + np.searchsorted(-falling, -falling) + _RANK_DAMPING) / (1 + _RANK_DAMPING))


def _closest(items: np.ndarray, nearness: np.ndarray) -> list[list[int]]:
    """For each row of `nearness` (rows, items), the few items to cite."""
    order = np.argsort(-nearness, axis=1, kind="stable")[:, :_CITED]
    chosen = np.where(np.take_along_axis(nearness, order, axis=1) >= _LEAST_RELATEDNESS, items[order], -1)
    return [[item for item in row if item >= 0] for row in chosen.tolist()]


class Ranker:
    def __init__(self, prediction: Prediction) -> None:
        self.prediction, self.data = prediction, prediction.data
        data, self.known = self.data, self.data.novelty.known
        by_row, by_column = data.known.sum(axis=1), data.known.sum(axis=0)
        is_current = [
            stem in map(mirna_stem, info.loci)
            for stem, info in zip(data.mirna_identity.stems, data.annotations.mirnas, strict=True)
        ]
        # Each goes by its most used name; a miRNA's must be one that miRBase has not replaced.
        self.rows = np.array(
            [max(rows, key=lambda row: (is_current[row], by_row[row])) for rows in data.mirna_identity.rows_of]
        )
        self.columns = [max(columns, key=by_column.__getitem__) for columns in data.disease_identity.columns_of]
        # Those that `unseen.py` adds come last, and are related only to the others.
        self._own_columns = np.array([own for own in self.columns if own < prediction.disease_relatedness.shape[1]])
        self.mirna_names = [data.mirnas[row] for row in self.rows]
        self.disease_names = [data.diseases[column] for column in self.columns]
        self.scores = np.asfortranarray(data.novelty.pooled(prediction.scores))
        self.degrees = self.known.sum(axis=1)
        self._has_record = self.degrees >= min(_FEWEST_DISEASES, np.median(self.degrees))
        self._fame = prediction.fame[self.rows]
        self._by_degree, self._by_fame = falling_order(self.degrees), falling_order(self._fame)
        self._by_score = lru_cache(maxsize=1)(lambda disease: falling_order(self.scores[:, disease]))
        self.statuses, self.specificity = cache(self._statuses), lru_cache(maxsize=1)(self._specificity)

    @cached_property
    def _pmids(self) -> dict[Pair, set[int]]:
        records, papers = self.data.records, defaultdict(set)
        groups = self.data.mirna_identity.groups[records.mirna], self.data.disease_identity.groups[records.disease]
        for mirna, disease, pmid in zip(groups[0].tolist(), groups[1].tolist(), records.pmid.tolist(), strict=True):
            papers[mirna, disease].add(pmid)
        return papers

    @cached_property
    def _mentions(self) -> dict[int, dict[int, int]]:
        """By disease and miRNA: a paper whose sentence names the miRNA, though the pair has no report."""
        records, identity = self.data.records, self.data.mirna_identity
        group_of, named = dict(zip(identity.stems, identity.groups.tolist(), strict=True)), cache(mirnas_in)
        diseases, found = self.data.disease_identity.groups[records.disease].tolist(), defaultdict[int, dict](dict)
        for disease, pmid, sentence in set(zip(diseases, records.pmid.tolist(), records.sentence, strict=True)):
            for mirna in (group_of[stem] for stem in named(sentence) if pmid and stem in group_of):
                if not self.known[mirna, disease]:
                    found[disease][mirna] = max(pmid, found[disease].get(mirna, 0))
        return dict(found)

    def mentions(self, disease: int) -> dict[int, int]:
        """The unreported miRNAs that a sentence on a disease, or on a narrower form, names; each with a PMID."""
        forms = *self.data.disease_identity.narrower[disease], disease
        return {mirna: pmid for form in forms for mirna, pmid in self._mentions.get(form, {}).items()}

    def pmids(self, pair: Pair) -> list[int]:
        """The papers on a known pair, the latest first."""
        return sorted(self._pmids.get(pair, set()) - {0}, reverse=True)

    def with_papers(self, name: str, pair: Pair, most: int) -> str:
        pmids = self.pmids(pair)[:most]
        return f"{name} (PMID {', '.join(map(str, pmids))})" if pmids else name

    def earlier_report(self, pair: Pair) -> Pair | None:
        """The known pair by which another has in effect been reported already."""
        status = int(self.statuses(pair[1])[pair[0]])  # NumPy's integers are very slow to compare with an enum.
        in_effect = status in (Status.NARROWER, Status.PARENT, Status.VAGUE)
        return self.data.novelty.earlier_report(*pair) if in_effect else None

    def matures(self, mirna: int) -> tuple[str, ...]:
        return self.data.annotations.mirnas[self.rows[mirna]].matures

    def _marked(self, rows: Sequence[int] | set[int]) -> np.ndarray:
        marked = np.zeros(len(self.rows), bool)
        marked[self.data.mirna_identity.groups[list(rows)]] = True
        return marked

    def supported(self, disease: int) -> list[np.ndarray | None]:
        """For each source of evidence, the miRNAs (miRNAs,) that it lists for a disease or a narrower form."""
        key, sources = self.data.disease_identity.keys[disease], self.prediction.evidence
        return [self._marked(own.supported[key]) if key in own.supported else None for own in sources]

    def published_elsewhere(self, disease: int) -> dict[str, np.ndarray]:
        """The miRNAs (miRNAs,) that each database of findings has for a disease, a narrower form or a parent."""
        key = self.data.disease_identity.keys[disease]
        parents = self.data.annotations.hierarchy.parents(key)
        return {
            source.name: self._marked(
                source.supported.get(key, set()).union(*(source.listed.get(p, ()) for p in parents))
            )
            for source in self.prediction.evidence
            if source.is_literature
        }

    def _statuses(self, disease: int) -> np.ndarray:
        """(miRNAs,): a `Status` for each."""
        statuses = self.data.novelty.statuses(disease)
        for listed in self.published_elsewhere(disease).values():
            statuses[listed & (statuses == Status.NEW)] = Status.LISTED
        return statuses

    def offered(self, disease: int, status: str) -> np.ndarray:
        """(miRNAs,) bool: those that a list of `new` or of `all` candidates may hold."""
        return self.statuses(disease) <= (Status.NEW if status == "new" else Status.NARROWER).value

    def _specificity(self, disease: int, status: str) -> np.ndarray:
        """(miRNAs,): log2 of how many times higher each stands here than its fame would put it; 0 if not offered."""
        offered, ratios = self.offered(disease, status), np.zeros(len(self.rows))
        by_fame, here = (order[offered[order]] for order in (self._by_fame, self._by_score(disease)))
        ratios[by_fame] = _FAME_WEIGHT * _log_places(self._fame[by_fame])
        ratios[here] -= _log_places(self.scores[here, disease])
        return ratios

    def ordered(self, disease: int, order: str, status: str = "new") -> np.ndarray:
        """A disease's candidates by `score` or `popularity`; or, of the likelier ones, by `specificity`."""
        mirnas = self._by_degree if order == "popularity" else self._by_score(disease)
        mirnas = mirnas[self.offered(disease, status)[mirnas]]
        if order != "specificity":
            return mirnas
        mirnas = mirnas[self._has_record[mirnas]][:_SPECIFIC_AMONG]
        return mirnas[falling_order(self.specificity(disease, status)[mirnas])]

    def chances(self, disease: int) -> np.ndarray:
        """(miRNAs,); NaN for a pair that is not new, and for all if the run has no chances."""
        if self.prediction.chances is None:
            return np.full(len(self.rows), np.nan)
        chances = self.prediction.chances[self.rows, self.columns[disease]].astype(float)
        return np.where(self.offered(disease, "new"), chances, np.nan)

    def describe(self, disease: int, mirnas: list[int], status: str = "new") -> list[Candidate]:
        specificity, supported, chances = (
            self.specificity(disease, status),
            self.supported(disease),
            self.chances(disease),
        )
        contributions, cited = self._contributions(disease, mirnas), self._cited(disease, mirnas)
        columns = self.scores[mirnas, disease], chances[mirnas], specificity[mirnas], self.statuses(disease)[mirnas]
        return [
            Candidate(
                mirna,
                disease,
                score,
                None if math.isnan(chance) else chance,
                ratio,
                {name: part[at] for name, part in contributions.items()},
                Status(own),
                cited[at],
                [None if listed is None else bool(listed[mirna]) for listed in supported],
            )
            for at, (mirna, score, chance, ratio, own) in enumerate(
                zip(mirnas, *map(np.ndarray.tolist, columns), strict=True)
            )
        ]

    def _contributions(self, disease: int, mirnas: list[int]) -> dict[str, list[float]]:
        """Those of the pair of names that scores best."""
        identity, columns = self.data.mirna_identity, self.data.disease_identity.columns_of[disease]
        scores = self.prediction.scores[:, columns]
        cells = np.arange(len(scores)), np.array(columns)[scores.argmax(axis=1)]
        best, is_open = self.prediction.scores[cells], self.offered(disease, "all")[identity.groups]
        rows = [
            max(own, key=best.__getitem__) if len(own) > 1 else own[0]
            for own in map(identity.rows_of.__getitem__, mirnas)
        ]
        parts = {name: part[cells].astype(float) for name, part in self.prediction.contributions.items()}
        return {name: (part[rows] - part @ is_open / max(1, is_open.sum())).tolist() for name, part in parts.items()}

    def _cited(self, disease: int, mirnas: list[int]) -> list[list[Pair]]:
        prediction, chosen = self.prediction, np.array(mirnas, int)
        relatedness = prediction.disease_relatedness[self.columns[disease], self._own_columns].astype(np.float32)
        related = np.setdiff1d(np.flatnonzero(relatedness >= _LEAST_RELATEDNESS), disease, assume_unique=True)
        partners = np.flatnonzero(self.known[:, disease])
        nearness = prediction.mirna_relatedness[np.ix_(self.rows[chosen], self.rows[partners])].astype(np.float32)
        diseases = _closest(related, self.known[np.ix_(chosen, related)] * relatedness[related])
        others = _closest(partners, nearness * (partners != chosen[:, None]))
        return [
            [(mirna, other) for other in diseases[at]] + [(other, disease) for other in others[at]]
            for at, mirna in enumerate(mirnas)
        ]

    def support(self, disease: int, mirnas: list[int], status: str) -> list[Support]:
        """A database of findings is left out of a list of new pairs, none of which it can have."""
        everyone = self.ordered(disease, "popularity", status)
        return [
            Support(source.name, None, None, None)
            if listed is None
            else Support(
                source.name,
                int(listed[mirnas].sum()),
                int(listed[everyone[: len(mirnas)]].sum()),
                int(listed[everyone].sum()) / max(1, len(everyone)),
            )
            for source, listed in zip(self.prediction.evidence, self.supported(disease), strict=True)
            if status == "all" or not source.is_literature
        ]
