"""Outside lists of miRNA-disease links. They support or rule out candidates, and never enter a model."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from mda_jax.data.dataset import Associations, Dataset
from mda_jax.data.hierarchy import Hierarchy


@dataclass(frozen=True, eq=False)
class Evidence:
    name: str
    listed: Mapping[str, Sequence[int]]  # The data's rows that the source lists, by the key of each of its diseases.
    ancestors: Mapping[str, Sequence[str]]  # Of each of those diseases.
    is_literature: bool = False  # It lists published findings, so that a pair in it is no news.
    notes: Sequence[str] = ()  # What became of its input.

    @classmethod
    def placed(cls, name: str, listed: Mapping[str, Sequence[int]], hierarchy: Hierarchy, **more: Any) -> "Evidence":
        return cls(name, listed, {key: sorted(hierarchy.ancestors(key)) for key in listed}, **more)

    @cached_property
    def supported(self) -> dict[str, set[int]]:
        """The rows listed for a disease or a narrower form of it. A disease that is absent is not covered."""
        rows: dict[str, set[int]] = defaultdict(set)
        for key, own in self.listed.items():
            for disease in (key, *self.ancestors[key]):
                rows[disease].update(own)
        return dict(rows)


def match_pairs(
    found: Associations, rows: Sequence[Sequence[int]], data: Dataset
) -> tuple[dict[str, list[int]], Hierarchy]:
    """The data's rows by disease key, and the hierarchy with the source's diseases in it.

    `rows` has the data's rows for each of the source's miRNAs. Its diseases are matched as a query's are.
    """
    placed, hierarchy = data.annotations.hierarchy.place(found.diseases, found.mesh_hints)
    meanings = map(data.disease_identity.keys_of, found.diseases)
    keys = [meant[0] if len(meant) == 1 else key for meant, key in zip(meanings, placed, strict=True)]
    listed: dict[str, set[int]] = {key: set() for key in keys}
    for mirna, disease in zip(found.records.mirna.tolist(), found.records.disease.tolist(), strict=True):
        listed[keys[disease]].update(rows[mirna])
    return {key: sorted(own) for key, own in listed.items()}, hierarchy
