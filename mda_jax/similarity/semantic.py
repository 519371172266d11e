"""Disease similarity from the MeSH DAG. It uses no associations."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from mda_jax.data.mesh import Mesh
from mda_jax.similarity.sets import membership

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


def _shared_contribution(contributions: sparse.csr_array) -> np.ndarray:
    shared = (contributions @ (contributions > 0).astype(np.float32).T).toarray()
    totals = contributions.sum(axis=1)
    total = totals[:, None] + totals
    similarity = (shared + shared.T) / np.where(total > 0, total, 1)  # 0/0 for two diseases outside MeSH.
    np.fill_diagonal(similarity, 1)
    return similarity.astype(np.float32, copy=False)


def sd1(descriptors: Sequence[str], mesh: Mesh) -> np.ndarray:
    """Wang et al. 2010, (diseases, diseases): ancestors count less the further up they are."""
    return _shared_contribution(wang_contributions(descriptors, mesh))


def sd2(descriptors: Sequence[str], mesh: Mesh) -> np.ndarray:
    """Xuan et al. 2013, (diseases, diseases): a term counts more the fewer diseases have it."""
    contributions = wang_contributions(descriptors, mesh)
    holders = np.bincount(contributions.indices)
    contributions.data = -np.log(holders[contributions.indices] / len(descriptors)).astype(np.float32)
    return _shared_contribution(contributions)


def broader_within(descriptors: Sequence[str], mesh: Mesh, steps: int) -> sparse.csr_array:
    """(diseases, diseases) with an empty diagonal: 1 where the row's term is at most `steps` above the column's."""
    depths = [mesh.ancestor_depths(own) if own else {} for own in descriptors]
    near = [[term for term, depth in own.items() if depth <= steps] for own in depths]
    both = membership([[own] if own else [] for own in descriptors] + near)
    broader = both[: len(descriptors)] @ both[len(descriptors) :].T
    return broader - sparse.diags_array(broader.diagonal())
