"""Similarity of entities that are described by sets: of words, families, genes or papers."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from scipy import sparse


def membership(sets: Sequence[Iterable[Hashable]]) -> sparse.csr_array:
    """(entities, items): 1 where an entity has an item."""
    column_of: dict[Hashable, int] = {}
    columns = [[column_of.setdefault(item, len(column_of)) for item in dict.fromkeys(own)] for own in sets]
    starts = np.cumsum([0, *map(len, columns)])
    flat = np.array([column for own in columns for column in own], int)
    return sparse.csr_array((np.ones(len(flat), np.float32), flat, starts), (len(sets), max(1, len(column_of))))


def rarity(profiles: sparse.csr_array) -> np.ndarray:
    """(items,): each item's inverse document frequency."""
    holders = np.bincount(profiles.indices, minlength=profiles.shape[1])
    return np.log((1 + profiles.shape[0]) / (1 + holders))


def unit_length(profiles: sparse.sparray) -> sparse.csr_array:
    lengths = np.sqrt((profiles * profiles).sum(axis=1))
    return (profiles * (1 / np.where(lengths > 0, lengths, 1))[:, None]).tocsr().astype(np.float32)


def cosine(profiles: sparse.csr_array, *, idf: bool = False) -> sparse.csr_array:
    """(entities, entities) with an empty diagonal. With `idf`, rare items count more."""
    unit = unit_length(profiles * rarity(profiles) if idf else profiles)
    products = unit @ unit.T
    return products - sparse.diags_array(products.diagonal())


def share_any(sets: Sequence[Iterable[Hashable]]) -> sparse.csr_array:
    """(entities, entities) with an empty diagonal: 1 where two sets meet."""
    return (cosine(membership(sets)) > 0).astype(np.float32)
