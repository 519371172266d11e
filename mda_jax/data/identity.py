"""The one answer to "are these the same?", for the miRNAs and for the diseases of a data set."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property

import numpy as np

from mda_jax.data.mesh import Mesh
from mda_jax.data.mirbase import MirnaInfo
from mda_jax.data.names import disease_words, mirna_stem, name_key, standard_mirna_name


def connected_groups(keys: Sequence[Iterable[Hashable]]) -> np.ndarray:
    """(items,): one number for the items that a chain of shared keys links, in order of first appearance."""
    leader = list(range(len(keys)))

    def find(item: int) -> int:
        while leader[item] != item:
            leader[item] = leader[leader[item]]
            item = leader[item]
        return item

    first_with: dict[Hashable, int] = {}
    for item, own in enumerate(keys):
        for key in own:
            earlier, later = sorted((find(first_with.setdefault(key, item)), find(item)))
            leader[later] = earlier
    return np.unique([find(item) for item in range(len(keys))], return_inverse=True)[1]


def group_members(groups: np.ndarray) -> list[list[int]]:
    """The items of each group."""
    members: list[list[int]] = [[] for _ in range(groups.max(initial=-1) + 1)]
    for item, group in enumerate(groups.tolist()):
        members[group].append(item)
    return members


class MirnaIdentity:
    """Names with a mature product in common are one miRNA: its loci, former names and spellings.

    The two arms are different molecules, and are one only where the data also names their precursor.
    A generic name, such as let-7, is none of its members.
    """

    def __init__(self, names: Sequence[str], infos: Sequence[MirnaInfo]) -> None:
        self.stems = list(map(mirna_stem, names))
        self._infos = infos
        self._precursors = {stem for name, stem in zip(names, self.stems, strict=True) if _with_arm(name) == stem}
        products = list(map(self._products, names, infos))
        self.groups = connected_groups(products)  # (miRNAs,)
        self.rows_of = group_members(self.groups)
        self._making = {key: group for own, group in zip(products, self.groups.tolist(), strict=True) for key in own}

    def _products(self, name: str, info: MirnaInfo) -> set[str]:
        spellings = {_with_arm(name)} | ({mirna_stem(name)} & self._precursors)
        return spellings if info.generic else spellings | set(map(str.lower, info.matures))

    def _rows_making(self, products: Iterable[str]) -> list[int]:
        groups = {self._making[product] for product in products if product in self._making}
        return sorted(row for group in groups for row in self.rows_of[group])

    def rows_named(self, name: str, info: MirnaInfo = MirnaInfo()) -> list[int]:
        """The data's rows for the miRNA of any name."""
        return self._rows_making(self._products(name, info))

    @cached_property
    def members(self) -> dict[int, list[int]]:
        """For the row of a generic name, the rows of the miRNAs that it may mean."""
        generic = ((row, info) for row, info in enumerate(self._infos) if info.generic)
        return {row: self._rows_making(map(str.lower, info.matures)) for row, info in generic}


def _with_arm(name: str) -> str:
    return standard_mirna_name(name, parts=("letters", "arm"))


def disease_key(name: str, descriptor: str) -> str:
    return descriptor or " ".join(disease_words(name)) or name_key(name)


class DiseaseIdentity:
    """Names with one MeSH descriptor or, outside MeSH, one wording are one disease."""

    def __init__(self, names: Sequence[str], descriptors: Sequence[str], mesh: Mesh) -> None:
        self._mesh, self._descriptors = mesh, descriptors
        self.keys = list(map(disease_key, names, descriptors))
        self.groups = connected_groups([[key] for key in self.keys])  # (diseases,)
        self._spelled = defaultdict(list)
        for column, name in enumerate(names):
            self._spelled[name_key(name)].append(column)

    def columns_named(self, name: str) -> list[int]:
        """The columns with this spelling, or else those of this disease."""
        key = disease_key(name, self._mesh.resolve(name))
        return self._spelled.get(name_key(name)) or [column for column, own in enumerate(self.keys) if own == key]

    @cached_property
    def _lineage(self) -> list[set[str]]:
        return [self._mesh.ancestors(own) if own else set() for own in self._descriptors]

    def kindred(self, column: int) -> list[tuple[int, str]]:
        """The other columns that are a `synonym`, `narrower` or `broader`, the closest first.

        A report for any narrower disease is one for this disease too. Of the broader, only a parent counts.
        """
        own, kindred = self._descriptors[column], []
        parents = self._mesh.parents(own) if own else set()
        for other, theirs in enumerate(self._descriptors):
            if other != column and self.keys[other] == self.keys[column]:
                kindred.append((0, 0, other, "synonym"))
            elif own in self._lineage[other]:
                kindred.append((1, len(self._lineage[other]), other, "narrower"))
            elif theirs in parents:
                kindred.append((2, -len(self._lineage[other]), other, "broader"))
        return [(other, relation) for _, _, other, relation in sorted(kindred)]
