"""The MeSH disease tree, and exact ways from a name to its descriptor."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from mda_jax.data.names import disease_words, name_key

if TYPE_CHECKING:
    import networkx as nx


class Descriptor(NamedTuple):
    id: str
    heading: str
    entry_terms: tuple[str, ...]
    tree_numbers: tuple[str, ...]


TUMOURS = "C04"  # The tree number of Neoplasms.


class Mesh:
    """A vocabulary of diseases placed in a tree by dotted tree numbers."""

    def __init__(self, descriptors: Iterable[Descriptor]) -> None:
        self.descriptors = {descriptor.id: descriptor for descriptor in descriptors}
        self._at = {number: d.id for d in self.descriptors.values() for number in d.tree_numbers}
        self._depths: dict[str, dict[str, int]] = {}

    def resolve(self, name: str) -> str:
        """The ID that a name stands for as an ID, heading or entry term; empty if none or several."""
        identifier = name.strip().upper().removeprefix("MESH:")
        if identifier in self.descriptors:
            return identifier
        return self._by_spelling.get(name_key(name)) or self.with_words(disease_words(name))

    def with_words(self, words: tuple[str, ...]) -> str:
        """The ID of the heading or entry term that has exactly these `disease_words`; empty if none or several."""
        return self._by_wording.get(words, "")

    def has_words(self, text: str) -> bool:
        """Whether each word of a text is in the name of some disease."""
        return self._words.issuperset(disease_words(text))

    @cached_property
    def _words(self) -> set[str]:
        return {word for words in self._by_wording for word in words}  # type: ignore[attr-defined]

    def dag(self, identifier: str) -> nx.DiGraph:
        """A descriptor and its ancestors along its own tree numbers, with edges from child to parent."""
        import networkx as nx  # Slow to import, and ranking does not need it.

        graph = nx.DiGraph()
        graph.add_node(identifier)
        for number in self.descriptors[identifier].tree_numbers:
            nx.add_path(graph, self._path_to_root(number))
        return graph

    def ancestor_depths(self, identifier: str) -> dict[str, int]:
        """The fewest steps up from a descriptor to each term of its DAG."""
        import networkx as nx

        if identifier not in self._depths:
            self._depths[identifier] = nx.single_source_shortest_path_length(self.dag(identifier), identifier)
        return self._depths[identifier]

    def ancestors(self, identifier: str) -> set[str]:
        """The broader terms above a descriptor."""
        numbers = self.descriptors[identifier].tree_numbers
        return {term for number in numbers for term in self._path_to_root(number)} - {identifier}

    def parents(self, identifier: str) -> set[str]:
        numbers = self.descriptors[identifier].tree_numbers
        return {term for number in numbers for term in self._path_to_root(number)[1:2]}

    def _path_to_root(self, number: str) -> list[str]:
        prefixes = (number.rsplit(".", up)[0] for up in range(number.count(".") + 1))
        return [self._at[prefix] for prefix in prefixes if prefix in self._at]

    @cached_property
    def _by_spelling(self) -> dict[Hashable, str]:
        return self._index(name_key)

    @cached_property
    def _by_wording(self) -> dict[Hashable, str]:
        return self._index(disease_words)

    def _index(self, key: Callable[[str], Hashable]) -> dict[Hashable, str]:
        """Headings win over entry terms; a key that two descriptors claim equally stands for neither."""
        headings, terms = defaultdict(set), defaultdict(set)
        for descriptor in self.descriptors.values():
            headings[key(descriptor.heading)].add(descriptor.id)
            for term in descriptor.entry_terms:
                terms[key(term)].add(descriptor.id)
        return {name: min(ids) for name, ids in (terms | headings).items() if len(ids) == 1}
