"""Disease similarity from the MeSH DAG. It uses no associations."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from mda_jax.data.mesh import Mesh

_DECAY = 0.5


def wang_contributions(descriptors: Sequence[str], mesh: Mesh) -> sparse.csr_array:
    """(diseases, terms): 1 for the disease itself, halved with each step up. An empty ID has an empty row."""
    column_of: dict[str, int] = {}
    rows, columns, depths = [], [], []
    for row, descriptor in enumerate(descriptors):
        for term, depth in (mesh.ancestor_depths(descriptor) if descriptor else {}).items():
            rows.append(row)
            columns.append(column_of.setdefault(term, len(column_of)))
            depths.append(depth)
    values = _DECAY ** np.array(depths, np.float32)
    return sparse.csr_array((values, (rows, columns)), shape=(len(descriptors), max(1, len(column_of))))


def shared_contribution(rows: sparse.csr_array, columns: sparse.csr_array) -> np.ndarray:
    """Of two diseases' contributions, the share in terms that both have: (n, terms), (m, terms) -> (n, m)."""
    shared = (rows @ (columns > 0).astype(np.float32).T + (rows > 0).astype(np.float32) @ columns.T).toarray()
    total = rows.sum(axis=1)[:, None] + columns.sum(axis=1)
    return np.divide(shared, total, out=shared, where=total > 0)  # 0/0 for two diseases outside MeSH.


def _among_themselves(contributions: sparse.csr_array) -> np.ndarray:
    similarity = shared_contribution(contributions, contributions)
    np.fill_diagonal(similarity, 1)
    return similarity


def sd1(descriptors: Sequence[str], mesh: Mesh) -> np.ndarray:
    """Wang et al. 2010, (diseases, diseases): ancestors count less the further up they are."""
    return _among_themselves(wang_contributions(descriptors, mesh))


def sd2(descriptors: Sequence[str], mesh: Mesh) -> np.ndarray:
    """Xuan et al. 2013, (diseases, diseases): a term counts more the fewer diseases have it."""
    contributions = wang_contributions(descriptors, mesh)
    holders = np.bincount(contributions.indices)
    contributions.data = -np.log(holders[contributions.indices] / len(descriptors)).astype(np.float32)
    return _among_themselves(contributions)
