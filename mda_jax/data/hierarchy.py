"""One hierarchy of diseases: MeSH, with more names for its diseases and more diseases below them.

A disease is known by its key: its MeSH ID or, outside MeSH, its wording.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

from mda_jax.data.mesh import Mesh
from mda_jax.data.names import disease_words, name_key

# A word with one of these endings implies the broader kinds of tumour.
_IMPLIED = {
    "adenocarcinoma": ("carcinoma", "neoplasm"),
    **dict.fromkeys(("carcinoma", "adenoma", "sarcoma", "melanoma", "lymphoma", "papilloma"), ("neoplasm",)),
}
_EMPTY_WORDS = frozenset({"disease", "disorder", "syndrome", "acute", "chronic"})
_DENIED = re.compile(r"\b(?:non|anti|pseudo|pre)[- ]+\w+|\w+[- ](?:like|free|negative)\b|\b(?:without|not)\b.*", re.I)
_MOST_WORDS = 10


def wording(name: str) -> str:
    return " ".join(disease_words(name)) or name_key(name)


@dataclass(frozen=True, eq=False)
class Hierarchy:
    mesh: Mesh
    # The keys that a wording stands for, where MeSH is silent or lumps a narrower form in. Several: ambiguous.
    meanings: Mapping[str, Sequence[str]] = field(default_factory=dict)
    more_parents: Mapping[str, Sequence[str]] = field(default_factory=dict)  # By key, the closest first.
    labels: Mapping[str, str] = field(default_factory=dict)  # A name for each listed disease outside MeSH.

    def keys_of(self, name: str) -> Sequence[str]:
        """What a name may mean: nothing if it is unknown, and several diseases if it is ambiguous."""
        in_mesh = self.mesh.resolve(name) or (name.endswith(("'s", "\u2019s")) and self.mesh.resolve(f"{name} disease"))
        return self.meanings.get(wording(name)) or ([in_mesh] if in_mesh else [])

    def key(self, name: str) -> str:
        keys = self.keys_of(name)
        return keys[0] if len(keys) == 1 else wording(name)

    def label(self, key: str) -> str:
        return self.mesh.descriptors[key].heading if key in self.mesh.descriptors else self.labels.get(key, key)

    def parents(self, key: str) -> list[str]:
        in_mesh = sorted(self.mesh.parents(key)) if key in self.mesh.descriptors else []
        return list(dict.fromkeys([*self.more_parents.get(key, ()), *in_mesh]))

    def ancestors(self, key: str) -> set[str]:
        """MeSH's are those along a descriptor's own tree numbers, and so are not followed further within MeSH."""
        found: set[str] = set()
        starts, seen = [key], {key}
        while starts:
            start = starts.pop()
            line = {start, *(self.mesh.ancestors(start) if start in self.mesh.descriptors else ())}
            found |= line
            more = {parent for own in line for parent in self.more_parents.get(own, ())} - seen
            starts += more
            seen |= more
        return found - {key}

    def nearest_descriptor(self, key: str) -> str:
        """The disease's own MeSH ID, or else that of the closest heading above it; empty if it has no place."""
        level = [key]
        while level and not any(own in self.mesh.descriptors for own in level):
            level = [parent for own in level for parent in self.parents(own)]
        return next((own for own in level if own in self.mesh.descriptors), "")

    def is_listed(self, key: str) -> bool:
        """Whether the bundled table has settled a disease's place."""
        return wording(self.label(key)) in self.meanings

    def linked(self, links: Iterable[tuple[str, str]], *, shortcuts: bool = False) -> Hierarchy:
        """With more (narrower, broader) links between keys, less any that would close a circle.

        Unless `shortcuts`, a disease that is further above does not become a parent too.
        """
        more = dict(self.more_parents)
        grown = replace(self, more_parents=more)
        for child, parent in links:
            above = grown.ancestors(parent)
            if child != parent and child not in above and (shortcuts or parent not in grown.ancestors(child)):
                more[child] = [*(own for own in more.get(child, ()) if shortcuts or own not in above), parent]
        return grown

    def place(self, names: Sequence[str], hints: Sequence[str] = ()) -> tuple[tuple[str, ...], Hierarchy]:
        """Each name's key, and the hierarchy with those outside MeSH under the diseases that they mention.

        `hints` are a file's MeSH column. HMDD's is often only the nearest heading and is sometimes wrong, so it
        never overrules a listed name, and makes a synonym only of a name that has no other place.
        """
        keys, links = list(map(self.key, names)), []
        present = set(keys)
        for at, (name, hint) in enumerate(zip(names, hints or [""] * len(names), strict=True)):
            if keys[at] not in self.mesh.descriptors and not self.is_listed(keys[at]):
                mentioned = self._mentioned(name, present)
                hinted = self.keys_of(hint)[:1] if hint else []
                if hinted and not (mentioned or self.parents(keys[at])):
                    keys[at] = hinted[0]
                else:
                    links += [(keys[at], parent) for parent in (*mentioned, *hinted)]
        return tuple(keys), self.linked(links)

    def _mentioned(self, name: str, others: Collection[str]) -> list[str]:
        """The fullest diseases whose words are all in a name: Asthma for "Allergic Asthma". The longest first."""
        own = set(disease_words(_DENIED.sub(" ", name))[:_MOST_WORDS])
        whole = disease_words(name)
        words = sorted(
            own.union(*(kinds for ending, kinds in _IMPLIED.items() if any(w.endswith(ending) for w in own)))
        )
        found: dict[str, set[str]] = {}
        denials = [disease_words(match[0]) for match in _DENIED.finditer(name)][:2]
        units = [*((word,) for word in words), *denials]  # "non-small" counts only as a whole.
        for size in range(len(units), 0, -1):
            for chosen in combinations(units, size):
                some = tuple(sorted(word for unit in chosen for word in unit))
                key = self._worded(some, others)
                is_telling = some != whole and set(some) & (set(whole) - _EMPTY_WORDS)
                if key and is_telling and not any(set(some) <= fuller for fuller in found.values()):
                    found.setdefault(key, set(some))
        return list(found)

    def _worded(self, words: tuple[str, ...], others: Collection[str]) -> str:
        text = " ".join(words)
        if keys := self.meanings.get(text):
            # Abbreviations are left out: "all" and "as" are words too.
            return keys[0] if len(keys) == 1 and len(text) > 3 else ""
        return self.mesh.with_words(words) or (text if text in others else "")
