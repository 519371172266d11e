"""The hierarchy of diseases, from MeSH, the bundled tables and the Disease Ontology."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

from mda_jax.data.hierarchy import Hierarchy, wording
from mda_jax.data.mesh import TUMOURS, Mesh
from mda_jax.readers.downloads import fetch_recorded
from mda_jax.readers.mesh import bundled_mesh
from mda_jax.readers.tables import read_table, resource_rows


@lru_cache(maxsize=4)
def with_bundled_names(mesh: Mesh) -> Hierarchy:
    """`mesh` with the model-labelled tables: diseases that it lacks or lumps, their other names, and abbreviations."""
    rows = [(name, _items(others), _items(broader)) for name, others, broader in resource_rows("diseases.tsv")]
    by_heading = {descriptor.heading: descriptor.id for descriptor in mesh.descriptors.values()}
    keys = {name: by_heading.get(name) or wording(name) for name, _, _ in rows}
    meanings = {wording(own): [keys[name]] for name, others, _ in rows for own in (name, *others)}
    labels = {key: name for name, key in keys.items() if name not in by_heading}
    key_of = by_heading | keys
    for short, listed in resource_rows("abbreviations.tsv"):
        if meant := [key_of[name] for name in _items(listed) if name in key_of]:
            meanings[wording(short)] = meant
    links = ((keys[name], key_of[parent]) for name, _, broader in rows for parent in broader if parent in key_of)
    return Hierarchy(mesh, meanings, labels=labels).linked(links, shortcuts=True)


def _items(cell: str) -> list[str]:
    return list(filter(None, cell.split("|")))


@cache
def bundled_hierarchy() -> Hierarchy:
    return with_bundled_names(bundled_mesh())


def with_ontology(hierarchy: Hierarchy, names: tuple[str, ...], hashes: dict[str, str]) -> Hierarchy:
    """Add what the Disease Ontology puts above MeSH's tumours, and above those of `names` that MeSH lacks."""
    paths = (fetch_recorded(f"ontology/{file}", hashes) for file in ("HumanDO.tsv", "MESHinDO.tsv"))
    above, wanted = _ontology_parents(hierarchy, *paths), set(map(hierarchy.key, names))

    def nearest(key: str, below: frozenset[str] = frozenset()) -> Iterator[str]:
        """Terms that only the ontology has are passed through."""
        for parent in above.get(key, ()):
            if parent in hierarchy.mesh.descriptors or parent in wanted:
                yield parent
            elif parent not in below:
                yield from nearest(parent, below | {key})

    def is_tumour(key: str) -> bool:
        own = hierarchy.mesh.descriptors.get(key)
        return own is not None and any(number.startswith(f"{TUMOURS}.") for number in own.tree_numbers)

    # Elsewhere its links between MeSH's diseases are often not "is a kind of", as from Duchenne to cardiomyopathy.
    tumours = ((key, parent) for key in above if is_tumour(key) for parent in above[key] if is_tumour(parent))
    outside = ((key, parent) for key in sorted(wanted - hierarchy.mesh.descriptors.keys()) for parent in nearest(key))
    return hierarchy.linked(link for link in (*tumours, *outside) if not hierarchy.is_listed(link[0]))


@lru_cache(maxsize=1)
def _ontology_parents(hierarchy: Hierarchy, terms: Path, references: Path) -> dict[str, list[str]]:
    """By key. A cross-reference to MeSH is often only the nearest heading, so it counts as a parent."""
    key = cache(hierarchy.key)
    above = defaultdict(list)
    for _, label, listed in read_table(references).rows[1:]:
        identifier = listed.removeprefix("MESH:")
        if identifier in hierarchy.mesh.descriptors and key(label) not in hierarchy.mesh.descriptors:
            above[key(label)].append(identifier)
    for _, label, parent in read_table(terms).rows[1:]:
        if key(parent) != key(label) and parent not in ("disease", "syndrome"):
            above[key(label)].append(key(parent))
    return dict(above)
