"""Fusion's features, from the visible reports and the entities' kinship."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mda_jax.data.dataset import Dataset
from mda_jax.data.records import Records
from mda_jax.models.fusion.kinship import Kernel, Kinship
from mda_jax.models.fusion.votes import Side
from mda_jax.similarity.sets import cosine, membership

# How soon a report's weight falls to 1/e, as a share of all reports.
_SHORT_MEMORY, _LONG_MEMORY = 0.07, 0.25


class Traits(NamedTuple):
    """One side's entities, each array (entities, traits)."""

    degree: np.ndarray  # The log of the number of pairs, and whether there is none.
    standing: np.ndarray  # Everything else that is not about dates.
    activity: np.ndarray  # Recent reports.


class Features:
    """The features of the visible reports. Votes are made one at a time, as each needs a large kernel."""

    def __init__(self, data: Dataset, kinship: tuple[Kinship, Kinship], feature_groups: Collection[str]) -> None:
        self._data, self._feature_groups = data, feature_groups
        self._pairs = sparse.csr_array(data.known, dtype=np.float32)
        self._kinship = kinship
        self._papers = _paper_numbers(data.records)
        self._counts, self._recent = _report_weights(data.records, self._papers, feature_groups)
        self._targets = _targets(data) if "targets" in feature_groups else None

    def _oriented(self, matrix: sparse.sparray, axis: int) -> sparse.sparray:
        return matrix.T if axis else matrix

    def traits(self, axis: int) -> Traits:
        """Of the miRNAs (axis 0) or the diseases (axis 1)."""
        side, kin = Side(self._oriented(self._pairs, axis)), self._kinship[axis]
        log_degrees, entities, n = np.log1p(side.degrees), self._data.records[axis], len(side.degrees)

        def log_total(weights: np.ndarray) -> np.ndarray:
            return np.log(np.bincount(entities, weights, n) + 0.2)

        standing = [
            np.log1p(10 * side.pairs @ (1 / np.maximum(side.partner_degrees, 1))),
            side.pairs @ np.log1p(side.partner_degrees) / np.maximum(side.degrees, 1),
            *kin.traits.values(),
            *map(log_total, self._counts.values()),
        ]
        for kernel in (kin.relatives | kin.likeness).values():
            neighbours = side.present @ kernel
            standing += [np.log1p(3 * neighbours), log_degrees @ kernel / (neighbours + 0.05)]
        if axis == 0 and self._targets:
            standing += [np.log1p(own.sum(axis=1)) for own in self._targets]
        activity = list(map(log_total, self._recent.values()))
        if self._recent:
            activity.append(np.zeros(n))
            np.maximum.at(activity[-1], entities, self._data.records.age)
        degree = [np.log(side.degrees + 0.5), 1 - side.present]
        return Traits(*(np.array(columns, np.float32).reshape(-1, n).T for columns in (degree, standing, activity)))

    def votes(self, axis: int) -> Iterator[np.ndarray]:
        """The votes of related miRNAs (axis 0) or related diseases (axis 1), each (miRNAs, diseases).

        The diseases' first is the one that serves a disease with no known miRNA.
        """
        side = Side(self._oriented(self._pairs, axis))
        if axis:
            yield side.lift(self._kinship[1].likeness["meaning"], 0.5)
        for group in (self._profile_votes, self._kin_votes, self._paper_votes):
            for vote in group(side, axis):
                yield vote if axis else vote.T

    def _weighted_votes(self, side: Side, axis: int, kernel: Kernel) -> Iterator[np.ndarray]:
        """Votes in which a pair counts by how well, or how lately, it was reported."""
        for name, weights in (self._counts | self._recent).items():
            if name in ("alone", "long"):
                layer = sparse.csr_array((weights.astype(np.float32), self._data.records[:2]), self._data.shape)
                yield side.mean(kernel, self._oriented(layer.log1p(), axis))

    def _profile_votes(self, side: Side, axis: int) -> Iterator[np.ndarray]:
        if "profiles" not in self._feature_groups:
            return
        alike = side.overlap(0.5 if axis else 1)
        lengths = np.sqrt(np.maximum(alike.diagonal(), 1e-9))
        alike /= lengths * lengths[:, None]
        np.fill_diagonal(alike, 0)
        yield side.mean(alike)
        yield side.best(alike)
        alike *= alike
        yield side.lift(alike, 0.3)
        yield from self._weighted_votes(side, axis, alike)
        alike *= alike
        yield side.mean(alike)
        yield side.lift(alike, 0.3)
        follows = side.shared / (side.degrees[:, None] + 2)  # The share of a voter's partners that it has too.
        np.fill_diagonal(follows, 0)
        yield np.sqrt(side.total(follows) / np.maximum(side.partner_degrees, 1)[:, None])
        yield side.best(follows)
        if axis == 0:
            overlap = side.shared / (side.degrees[:, None] + side.degrees - side.shared + 2)
            np.fill_diagonal(overlap, 0)
            yield side.best(overlap)

    def _kin_votes(self, side: Side, axis: int) -> Iterator[np.ndarray]:
        kin = self._kinship[axis]
        for kernel in kin.relatives.values():
            yield side.mean(kernel)
            voters, entities = kernel.nonzero()
            follows = (side.shared[voters, entities] + 0.5) / (side.degrees[voters] + 2)
            yield side.best(sparse.csr_array((follows, (voters, entities)), kernel.shape))
        yield side.lift(kin.kin, 1)
        for name, kernel in kin.likeness.items():
            yield side.lift(kernel, 1) if axis and name != "close" else side.mean(kernel)
        if axis:
            close = kin.likeness["meaning"] ** 2
            yield side.mean(close)
            yield side.lift(close, 1)
            yield from self._weighted_votes(side, axis, close)
            same_kind = (kin.traits["tumour"][:, None] == kin.traits["tumour"]).astype(np.float32)
            np.fill_diagonal(same_kind, 0)
            yield side.lift(same_kind, 0.1)
            yield from self._weighted_votes(side, axis, same_kind)

    def _paper_votes(self, side: Side, axis: int) -> Iterator[np.ndarray]:
        if axis == 0 and self._targets:
            genes, papers = self._targets
            yield side.mean(cosine(genes, idf=True) ** 2)
            yield side.best(cosine(papers))
        if "papers" in self._feature_groups:
            cells = self._data.records[axis], self._papers
            mentions = sparse.csr_array((np.ones(len(self._papers)), cells), (len(side.degrees), len(self._papers) + 1))
            yield side.mean(cosine(mentions) ** 2)


def _paper_numbers(records: Records) -> np.ndarray:
    """(reports,): one number for each paper; a report without a PMID is a paper of its own."""
    return np.unique(np.where(records.pmid > 0, records.pmid, -np.arange(len(records.pmid))), return_inverse=True)[1]


def _report_weights(
    records: Records, papers: np.ndarray, feature_groups: Collection[str]
) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
    """Ways to count the reports, each (reports,): by their strength, and by their age."""
    alone = 1 / np.bincount(papers)[papers]  # A paper on one pair says more than a screen of fifty.
    counts = (
        {"all": np.ones(len(papers)), "alone": alone, "causal": records.causal} if "papers" in feature_groups else {}
    )
    if "recency" not in feature_groups:
        return counts, {}
    age = records.age
    by_age = np.argsort(-age, kind="stable")
    _, firsts = np.unique(np.stack(records[:2])[:, by_age].T @ [1 << 32, 1], return_index=True)
    is_first = np.isin(np.arange(len(age)), by_age[firsts])
    long = np.exp(-age / _LONG_MEMORY)
    return counts, {
        "short": np.exp(-age / _SHORT_MEMORY),
        "long": long,
        "long alone": long * alone,
        "new": long * is_first,
    }


def _targets(data: Dataset) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Each miRNA's target genes, and the papers on them: (miRNAs, genes) and (miRNAs, papers)."""
    targets = data.annotations.targets
    order = np.argsort(targets.mirna, kind="stable")
    ends = np.searchsorted(targets.mirna[order], np.arange(1, len(data.mirnas)))
    genes, papers = ([own.tolist() for own in np.split(column[order], ends)] for column in (targets.gene, targets.pmid))
    return membership(genes), membership(papers)
