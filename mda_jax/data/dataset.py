"""The data set: named miRNAs and diseases, the reports that link them, and their annotations."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mda_jax.data.identity import DiseaseIdentity, MirnaIdentity
from mda_jax.data.mesh import Mesh
from mda_jax.data.mirbase import MirnaInfo
from mda_jax.errors import InputError

MAX_SIDE = 10_000
MAX_CELLS = 50_000_000
LAST_YEAR = 2100  # A date above this is a PMID.


def check_size(n_mirnas: int, n_diseases: int, origin: str) -> None:
    if max(n_mirnas, n_diseases) > MAX_SIDE or n_mirnas * n_diseases > MAX_CELLS:
        raise InputError(
            f"{origin} makes a grid of {n_mirnas:,} x {n_diseases:,}; the limit is {MAX_SIDE:,} a side and "
            f"{MAX_CELLS:,} cells. Drop the rarest names, or check that the right columns were read."
        )


class Records(NamedTuple):
    """One entry per report of a pair, each field (reports,). A PMID or year of 0 is unknown."""

    mirna: np.ndarray
    disease: np.ndarray
    pmid: np.ndarray
    year: np.ndarray
    causal: np.ndarray

    @classmethod
    def from_matrix(cls, known: np.ndarray) -> Records:
        rows, columns = np.nonzero(known)
        return cls(rows, columns, np.zeros_like(rows), np.zeros_like(rows), np.zeros(len(rows), bool))

    def select(self, chosen: np.ndarray) -> Records:
        return Records(*(column[chosen] for column in self))

    @property
    def date(self) -> np.ndarray:
        """PMIDs, which rise with time, or years if more reports have those."""
        return self.pmid if np.count_nonzero(self.pmid) >= np.count_nonzero(self.year) else self.year

    @property
    def age(self) -> np.ndarray:
        """The share of all reports that came later: one scale for PMIDs and years. Undated ones are oldest."""
        return 1 - np.searchsorted(np.sort(self.date), self.date, "right") / len(self.date)

    def grid(self, shape: tuple[int, int], weights: np.ndarray) -> np.ndarray:
        """The sum of `weights` (reports,) in each cell, (miRNAs, diseases)."""
        sums = np.zeros(shape, np.float32)
        np.add.at(sums, (self.mirna, self.disease), weights)
        return sums


class Targets(NamedTuple):
    """One entry per report of a miRNA's target gene, each field (reports,)."""

    mirna: np.ndarray = np.zeros(0, int)
    gene: np.ndarray = np.zeros(0, "U1")
    pmid: np.ndarray = np.zeros(0, int)

    def select(self, chosen: np.ndarray) -> Targets:
        return Targets(*(column[chosen] for column in self))


@dataclass(frozen=True, eq=False)
class Annotations:
    """What is known of the entities apart from their associations."""

    mirnas: tuple[MirnaInfo, ...]
    descriptors: tuple[str, ...]  # Each disease's MeSH ID, or empty.
    mesh: Mesh
    targets: Targets = field(default_factory=Targets)
    # Square matrices from the user, NaN where they say nothing.
    mirna_similarity: np.ndarray | None = None
    disease_similarity: np.ndarray | None = None
    phenotype_similarity: np.ndarray | None = None


@dataclass
class Account:
    """What became of the input: printed in short, saved in full."""

    columns: dict[str, str] = field(default_factory=dict)
    rows_read: int = 0
    skipped: dict[str, list[int]] = field(default_factory=dict)  # Row numbers by reason.
    respelled: dict[str, str] = field(default_factory=dict)  # Spellings merged into an earlier one.
    notes: list[str] = field(default_factory=list)
    hashes: dict[str, str] = field(default_factory=dict)

    def skip(self, reason: str, rows: Sequence[int]) -> None:
        if len(rows):
            self.skipped.setdefault(reason, []).extend(rows)


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Known miRNA-disease pairs. A model is given one that holds the training pairs and no others."""

    release: str
    mirnas: tuple[str, ...]
    diseases: tuple[str, ...]
    records: Records
    annotations: Annotations
    account: Account = field(default_factory=Account)

    def __repr__(self) -> str:
        return f"{self.release}: {self.shape[0]:,} x {self.shape[1]:,}, {self.known.sum():,} known pairs"

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.mirnas), len(self.diseases)

    @cached_property
    def known(self) -> np.ndarray:
        """(miRNAs, diseases), read-only: True where a pair has a report."""
        known = np.zeros(self.shape, bool)
        known[self.records.mirna, self.records.disease] = True
        known.flags.writeable = False
        return known

    @cached_property
    def mirna_identity(self) -> MirnaIdentity:
        return MirnaIdentity(self.mirnas, self.annotations.mirnas)

    @cached_property
    def disease_identity(self) -> DiseaseIdentity:
        return DiseaseIdentity(self.diseases, self.annotations.descriptors, self.annotations.mesh)

    @property
    def is_dated(self) -> bool:
        """Whether most reports have a date and the dates span at least two periods."""
        dates = self.records.date[self.records.date > 0]
        return bool(2 * len(dates) > len(self.records.date) and dates.min() < dates.max())

    def without(self, hidden: np.ndarray) -> Dataset:
        """The data set less every report of the cells in `hidden` (miRNAs, diseases)."""
        visible = ~hidden[self.records.mirna, self.records.disease]
        return replace(self, records=self.records.select(visible), account=Account())

    def until(self, cut: int) -> Dataset:
        """The reports, of pairs and of targets, that are dated no later than `cut`: a PMID or a year."""
        dates = self.records.pmid if cut > LAST_YEAR else self.records.year
        records = self.records.select((dates > 0) & (dates <= cut))
        # Targets carry PMIDs only, so a year is translated by the pairs; without PMIDs no target is safe.
        last_pmid = cut if cut > LAST_YEAR else int(records.pmid.max(initial=0))
        return replace(self, records=records, account=Account()).with_targets_until(last_pmid)

    def with_targets_until(self, pmid: int) -> Dataset:
        targets = self.annotations.targets
        earlier = targets.select((targets.pmid > 0) & (targets.pmid <= pmid))
        return replace(self, annotations=replace(self.annotations, targets=earlier))

    def subset(self, mirnas: np.ndarray, diseases: np.ndarray) -> Dataset:
        """The grid of the entities marked in `mirnas` (miRNAs,) and `diseases` (diseases,)."""
        rows, columns = np.flatnonzero(mirnas), np.flatnonzero(diseases)
        new_row, new_column = np.cumsum(mirnas) - 1, np.cumsum(diseases) - 1
        old = self.annotations
        records = self.records.select(mirnas[self.records.mirna] & diseases[self.records.disease])
        targets = old.targets.select(mirnas[old.targets.mirna])

        def square(matrix: np.ndarray | None, kept: np.ndarray) -> np.ndarray | None:
            return None if matrix is None else matrix[np.ix_(kept, kept)]

        return replace(
            self,
            mirnas=tuple(self.mirnas[row] for row in rows),
            diseases=tuple(self.diseases[column] for column in columns),
            records=records._replace(mirna=new_row[records.mirna], disease=new_column[records.disease]),
            annotations=Annotations(
                tuple(old.mirnas[row] for row in rows),
                tuple(old.descriptors[column] for column in columns),
                old.mesh,
                targets._replace(mirna=new_row[targets.mirna]),
                square(old.mirna_similarity, rows),
                square(old.disease_similarity, columns),
                square(old.phenotype_similarity, columns),
            ),
        )

    def with_disease(self, descriptor: str) -> Dataset:
        """The data set with one more column: a MeSH disease that has no known miRNA."""
        old = self.annotations

        def grown(matrix: np.ndarray | None) -> np.ndarray | None:
            return None if matrix is None else np.pad(matrix, (0, 1), constant_values=np.nan)

        annotations = replace(
            old,
            descriptors=(*old.descriptors, descriptor),
            disease_similarity=grown(old.disease_similarity),
            phenotype_similarity=grown(old.phenotype_similarity),
        )
        heading = old.mesh.descriptors[descriptor].heading
        return replace(self, diseases=(*self.diseases, heading), annotations=annotations)


def require_dates(data: Dataset, needed_by: str) -> None:
    if not data.is_dated:
        raise InputError(
            f"{needed_by} needs a PMID or year for most reports, and {data.release} lacks them. "
            "Use hmdd32_full, or a table with a pmid or year column."
        )


class Associations(NamedTuple):
    """What a reader found, before annotation. `mesh_hints` has the file's MeSH name for each disease."""

    mirnas: tuple[str, ...]
    diseases: tuple[str, ...]
    records: Records
    account: Account
    mesh_hints: tuple[str, ...] = ()
    annotations: Annotations | None = None  # From a source that brings its own.
