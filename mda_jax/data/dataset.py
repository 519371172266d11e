"""The data set: named miRNAs and diseases, the reports that link them, and their annotations."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mda_jax.data.hierarchy import Hierarchy
from mda_jax.data.identity import DiseaseIdentity, MirnaIdentity
from mda_jax.data.mesh import Mesh
from mda_jax.data.mirbase import MirnaInfo
from mda_jax.data.novelty import Novelty
from mda_jax.data.records import Records, Targets
from mda_jax.data.time import PMID_ERROR, pmid_at
from mda_jax.errors import InputError
from mda_jax.words import counted

MAX_SIDE = 10_000
MAX_CELLS = 50_000_000


def check_size(n_mirnas: int, n_diseases: int, origin: str) -> None:
    if max(n_mirnas, n_diseases) > MAX_SIDE or n_mirnas * n_diseases > MAX_CELLS:
        raise InputError(
            f"{origin} makes a grid of {n_mirnas:,} x {n_diseases:,}; the limit is {MAX_SIDE:,} a side and "
            f"{MAX_CELLS:,} cells. Drop the rarest names, or check that the right columns were read."
        )


class Origin(NamedTuple):
    """A release or file that a data set was read from."""

    name: str
    last_year: int = 0  # Of its reports; 0 if unknown.

    def __str__(self) -> str:
        return f"{self.name} (to {self.last_year})" if self.last_year else self.name


@dataclass(frozen=True, eq=False)
class Annotations:
    """What is known of the entities apart from their associations."""

    mirnas: tuple[MirnaInfo, ...]
    disease_keys: tuple[str, ...]  # Each disease's key in `hierarchy`; synonyms have the same.
    descriptors: tuple[str, ...]  # Each disease's MeSH ID, else that of the nearest heading above it, else empty.
    hierarchy: Hierarchy
    targets: Targets = field(default_factory=Targets)
    # Square matrices from the user, NaN where they say nothing.
    mirna_similarity: np.ndarray | None = None
    disease_similarity: np.ndarray | None = None
    phenotype_similarity: np.ndarray | None = None
    similarity_is_independent: bool = False  # The user's word that the first two were not made of the pairs.

    @property
    def has_supplied_similarity(self) -> bool:
        return self.mirna_similarity is not None or self.disease_similarity is not None

    @property
    def mesh(self) -> Mesh:
        return self.hierarchy.mesh


@dataclass
class Account:
    """What became of the input: printed in short, saved in full."""

    columns: dict[str, str] = field(default_factory=dict)
    ignored_columns: list[str] = field(default_factory=list)
    rows_read: int = 0
    skipped: dict[str, list[int]] = field(default_factory=dict)  # Row numbers by reason.
    respelled: dict[str, str] = field(default_factory=dict)  # Spellings merged into an earlier one.
    notes: list[str] = field(default_factory=list)
    hashes: dict[str, str] = field(default_factory=dict)
    repeats: int = 0  # Rows that name only pairs which an earlier row names too.
    parts: dict[str, Account] = field(default_factory=dict)  # Of each source, where several were joined.

    def skip(self, reason: str, rows: Sequence[int]) -> None:
        if len(rows):
            self.skipped.setdefault(reason, []).extend(rows)

    def in_words(self, subject: str) -> list[str]:
        counts = [f"{counted(self.rows_read, 'row')} read"] if self.rows_read else []
        counts += [f"{counted(self.repeats, 'duplicate')} of a pair"] if self.repeats else []
        counts += [f"{len(rows):,} skipped ({reason})" for reason, rows in self.skipped.items()]
        counts += [f"{counted(len(self.respelled), 'spelling')} merged"] if self.respelled else []
        columns = ", ".join(f"{role} = {column}" for role, column in self.columns.items())
        ignored = f" Ignored: {', '.join(self.ignored_columns)}." if self.ignored_columns else ""
        return [
            f"{subject} ({', '.join(counts)})." if counts else f"{subject}.",
            *([f"Columns: {columns}.{ignored}"] if columns else []),
            *self.notes,
        ]


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Known miRNA-disease pairs. A model is given one that holds the training pairs and no others."""

    sources: tuple[Origin, ...]
    mirnas: tuple[str, ...]
    diseases: tuple[str, ...]
    records: Records
    annotations: Annotations
    account: Account = field(default_factory=Account)
    caveats: tuple[str, ...] = ()  # What is missing or in doubt. Every answer repeats them.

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

    @property
    def names_with_pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """(miRNAs,) and (diseases,) bool."""
        return self.known.sum(axis=1) > 0, self.known.sum(axis=0) > 0

    @cached_property
    def mirna_identity(self) -> MirnaIdentity:
        return MirnaIdentity(self.mirnas, self.annotations.mirnas)

    @cached_property
    def disease_identity(self) -> DiseaseIdentity:
        return DiseaseIdentity(self.diseases, self.annotations.disease_keys, self.annotations.hierarchy)

    @cached_property
    def novelty(self) -> Novelty:
        return Novelty(self.records, self.mirna_identity, self.disease_identity)

    @property
    def release(self) -> str:
        return " + ".join(origin.name for origin in self.sources)

    @property
    def coverage(self) -> str:
        """The releases, each with the year that it reaches."""
        return " + ".join(map(str, self.sources))

    @property
    def is_dated(self) -> bool:
        """Whether most reports have a date and the dates span at least two periods."""
        times = self.records.time
        dated = times[times > 0]
        return bool(2 * len(dated) > len(times) and dated.min() < dated.max())

    def without(self, hidden: np.ndarray) -> Dataset:
        """The data set less every report of the cells in `hidden` (miRNAs, diseases), and their papers' targets."""
        is_hidden, targets = hidden[self.records.mirna, self.records.disease], self.annotations.targets
        targets = targets.select((targets.pmid == 0) | ~np.isin(targets.pmid, self.records.pmid[is_hidden]))
        annotations = replace(self.annotations, targets=targets)
        return replace(self, records=self.records.select(~is_hidden), annotations=annotations, account=Account())

    def until(self, time: float) -> Dataset:
        """The reports, of pairs and of targets, that are no later than `time`. Undated pairs count as old."""
        records = self.records.select(self.records.time <= time)
        # Targets have only PMIDs, which are a rough guide to a year that is stated.
        last_pmid = pmid_at(time - PMID_ERROR if self.records.year.any() else time)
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
            annotations=replace(
                old,
                mirnas=tuple(old.mirnas[row] for row in rows),
                disease_keys=tuple(old.disease_keys[column] for column in columns),
                descriptors=tuple(old.descriptors[column] for column in columns),
                targets=targets._replace(mirna=new_row[targets.mirna]),
                mirna_similarity=square(old.mirna_similarity, rows),
                disease_similarity=square(old.disease_similarity, columns),
                phenotype_similarity=square(old.phenotype_similarity, columns),
            ),
        )

    def with_diseases(self, keys: Sequence[str]) -> Dataset:
        """The data set with a further column for each of some diseases of the hierarchy, which have no known miRNA."""
        old = self.annotations

        def grown(matrix: np.ndarray | None) -> np.ndarray | None:
            return None if matrix is None else np.pad(matrix, (0, len(keys)), constant_values=np.nan)

        annotations = replace(
            old,
            disease_keys=(*old.disease_keys, *keys),
            descriptors=(*old.descriptors, *map(old.hierarchy.nearest_descriptor, keys)),
            disease_similarity=grown(old.disease_similarity),
            phenotype_similarity=grown(old.phenotype_similarity),
        )
        return replace(self, diseases=(*self.diseases, *map(old.hierarchy.label, keys)), annotations=annotations)


def require_dates(data: Dataset, needed_by: str) -> None:
    if not data.is_dated:
        raise InputError(
            f"{needed_by} needs a PMID or year for most reports, and {data.release} lacks them. "
            "Use hmdd, or a table with a pmid or year column."
        )


class Associations(NamedTuple):
    """What a reader found, before annotation. `mesh_hints` has the file's MeSH name for each disease."""

    mirnas: tuple[str, ...]
    diseases: tuple[str, ...]
    records: Records
    account: Account
    mesh_hints: tuple[str, ...] = ()
    annotations: Annotations | None = None  # From a source that brings its own.
    sources: tuple[Origin, ...] = ()
    caveats: tuple[str, ...] = ()
