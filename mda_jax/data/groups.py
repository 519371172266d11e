"""Names that stand for one thing, and so must be hidden together."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from mda_jax.data.dataset import Dataset
from mda_jax.data.names import fold, standard_mirna_name


def disease_groups(data: Dataset) -> np.ndarray:
    """(diseases,): one number for the names that share a MeSH descriptor."""
    named = zip(data.diseases, data.annotations.descriptors, strict=True)
    return _connected([(descriptor or fold(name),) for name, descriptor in named])


def mirna_groups(data: Dataset) -> np.ndarray:
    """(miRNAs,): one number for the loci, arms and spellings of one miRNA."""
    named = zip(data.mirnas, data.annotations.mirnas, strict=True)
    return _connected([(standard_mirna_name(name, parts=("letters",)), *info.matures) for name, info in named])


def _connected(keys: Sequence[Iterable[str]]) -> np.ndarray:
    first_with: dict[str, int] = {}
    edges = [(at, first_with.setdefault(key, at)) for at, own in enumerate(keys) for key in own]
    graph = sparse.coo_array((np.ones(len(edges)), tuple(zip(*edges, strict=True))), shape=(len(keys),) * 2)
    return connected_components(graph, directed=False)[1]
