"""When two names are one miRNA, and when two diseases are synonyms, parent and child."""

from collections import defaultdict
from functools import cached_property

import numpy as np

from mda_jax.data.dataset import Dataset, MirnaInfo
from mda_jax.data.names import disease_words, standard_mirna_name


def _products(name: str, info: MirnaInfo) -> set[str]:
    """What a name stands for. Two names with a product in common are loci or spellings of one miRNA."""
    spelled = standard_mirna_name(name, parts=("letters", "arm"))
    return {spelled} if info.generic else {spelled, *map(str.lower, info.matures)}


class Identities:
    def __init__(self, data: Dataset) -> None:
        self._data = data
        self._making: dict[str, list[int]] = defaultdict(list)
        for row, (name, info) in enumerate(zip(data.mirnas, data.annotations.mirnas, strict=True)):
            for product in _products(name, info):
                self._making[product].append(row)

    def same_as(self, name: str, info: MirnaInfo) -> list[int]:
        """The data's rows for the miRNA of any name."""
        products = _products(name, info)
        rows = {row for product in products for row in self._making.get(product, [])}
        return sorted(rows) or self._making.get(standard_mirna_name(name, parts=("letters",)), [])

    @cached_property
    def twins(self) -> list[list[int]]:
        """For each row, the other rows that are the same miRNA."""
        named = enumerate(zip(self._data.mirnas, self._data.annotations.mirnas, strict=True))
        return [[other for other in self.same_as(*own) if other != row] for row, own in named]

    @cached_property
    def members(self) -> dict[int, list[int]]:
        """For a row such as let-7, which names no member, the rows of the members."""
        return {
            row: sorted({other for mature in info.matures for other in self._making.get(mature.lower(), ())} - {row})
            for row, info in enumerate(self._data.annotations.mirnas)
            if info.generic
        }

    @cached_property
    def _lineage(self) -> list[set[str]]:
        annotations = self._data.annotations
        return [annotations.mesh.ancestors(own) if own else set() for own in annotations.descriptors]

    @cached_property
    def _wording(self) -> list[tuple[str, ...]]:
        return list(map(disease_words, self._data.diseases))

    def kindred_diseases(self, column: int) -> list[tuple[int, str]]:
        """The other columns that are a `synonym`, `narrower` or `broader`, the closest first.

        A report for any narrower disease is one for this disease too. Of the broader, only a parent counts.
        """
        descriptors = self._data.annotations.descriptors
        own, kindred = descriptors[column], []
        parents = self._data.annotations.mesh.parents(own) if own else set()
        for other, theirs in enumerate(descriptors):
            if other != column and ((own and own == theirs) or self._wording[other] == self._wording[column]):
                kindred.append((0, 0, other, "synonym"))
            elif own in self._lineage[other]:
                kindred.append((1, len(self._lineage[other]), other, "narrower"))
            elif theirs in parents:
                kindred.append((2, -len(self._lineage[other]), other, "broader"))
        return [(other, relation) for _, _, other, relation in sorted(kindred)]

    @cached_property
    def covered(self) -> np.ndarray:
        """(miRNAs, diseases): known, or only another locus, spelling or vaguer name of a known miRNA."""
        known = self._data.known
        covered = known.copy()
        for row, others in [*enumerate(self.twins), *self.members.items()]:
            covered[row] |= known[others].any(axis=0)
        return covered
