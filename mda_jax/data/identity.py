"""The one answer to "are these the same?", for the miRNAs and for the diseases of a data set."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property

import numpy as np

from mda_jax.data.hierarchy import Hierarchy, wording
from mda_jax.data.mirbase import MirnaInfo, any_in_mirbase
from mda_jax.data.names import disease_words, is_human_mirna, mirna_stem, name_key, standard_mirna_name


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
        self._names, self._infos = names, infos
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
        """For the group of a generic name, the groups of the miRNAs that it may mean."""
        generic = ((group, info) for group, info in zip(self.groups.tolist(), self._infos, strict=True) if info.generic)
        return {
            group: sorted({self._making[key] for key in map(str.lower, info.matures) if key in self._making} - {group})
            for group, info in generic
        }

    @cached_property
    def orderable(self) -> np.ndarray:
        """(groups,): False for a generic name, and for a human name that miRBase lacks, if that was consulted."""
        consulted = any_in_mirbase(self._infos)
        orderable = np.zeros(len(self.rows_of), bool)
        for group, name, info in zip(self.groups.tolist(), self._names, self._infos, strict=True):
            orderable[group] |= not info.generic and bool(info.loci or not consulted or not is_human_mirna(name))
        return orderable


def _with_arm(name: str) -> str:
    return standard_mirna_name(name, parts=("letters", "arm"))


class DiseaseIdentity:
    """Names with one key in the hierarchy are one disease."""

    def __init__(self, names: Sequence[str], keys: Sequence[str], hierarchy: Hierarchy) -> None:
        self._names, self._hierarchy = names, hierarchy
        self.groups = connected_groups([[key] for key in keys])  # (diseases,)
        self.columns_of = group_members(self.groups)
        self.keys = [keys[columns[0]] for columns in self.columns_of]  # Of each group.
        self.group_with = {key: group for group, key in enumerate(self.keys)}

    @cached_property
    def _by_wording(self) -> dict[str, int]:
        return dict(zip(map(wording, self._names), self.groups.tolist(), strict=True))

    def keys_of(self, name: str) -> Sequence[str]:
        """What any name may mean: the data's own disease of that wording, or else what the hierarchy says."""
        for meant in (name, f"{name} disease"):  # "Alzheimer" is short for "Alzheimer disease".
            if (group := self._by_wording.get(wording(meant))) is not None:
                return [self.keys[group]]
            if (keys := self._hierarchy.keys_of(meant)) or not disease_words(name):
                return keys
        return []

    def columns_meant(self, name: str) -> list[int]:
        """All the columns of the one disease that a name means."""
        keys = self.keys_of(name)
        return self.columns_of[self.group_with[keys[0]]] if len(keys) == 1 and keys[0] in self.group_with else []

    def columns_named(self, name: str) -> list[int]:
        """Of those, the ones with this spelling, if there are any."""
        columns = self.columns_meant(name)
        return [column for column in columns if name_key(self._names[column]) == name_key(name)] or columns

    @cached_property
    def narrower(self) -> list[list[int]]:
        """For each group, all the groups below it, the broadest first."""
        lineages = list(map(self._hierarchy.ancestors, self.keys))
        below: list[list[int]] = [[] for _ in self.keys]
        for group in sorted(range(len(lineages)), key=lambda group: len(lineages[group])):
            for key in lineages[group] & self.group_with.keys():
                below[self.group_with[key]].append(group)
        return below

    def at_or_below(self, key: str) -> list[int]:
        """The groups of a disease and its narrower forms. The disease itself need not be in the data."""
        return [group for group, own in enumerate(self.keys) if own == key or key in self._hierarchy.ancestors(own)]

    def parents(self, group: int) -> list[int]:
        """The groups just above one."""
        return [self.group_with[key] for key in self._hierarchy.parents(self.keys[group]) if key in self.group_with]


def best_of_groups(values: np.ndarray, groups: np.ndarray, axis: int = 0) -> np.ndarray:
    """The largest of `values` in each group along an axis."""
    if len(groups) == groups.max() + 1:
        return values
    order = np.argsort(groups, kind="stable")
    return np.maximum.reduceat(values.take(order, axis), np.flatnonzero(np.diff(groups[order], prepend=-1)), axis)
