"""Similarities made of associations. Each must be rebuilt from the training pairs of every split."""

import numpy as np
from scipy import sparse


def interaction_kernel(profiles: np.ndarray) -> np.ndarray:
    """The Gaussian interaction-profile kernel of the rows: (n, columns) -> (n, n)."""
    profiles = np.asarray(profiles, np.float32)
    products = profiles @ profiles.T
    squares = products.diagonal()
    bandwidth = squares.mean() or np.float32(1)  # 0/0 for an empty matrix.
    return np.exp((2 * products - squares[:, None] - squares) / bandwidth)


def functional_similarity(known: np.ndarray, disease_similarity: np.ndarray) -> np.ndarray:
    """Wang et al. 2010: (miRNAs, diseases), (diseases, diseases) -> (miRNAs, miRNAs)."""
    pairs = sparse.csr_array(known, dtype=np.float32)
    best_match = np.stack(
        [disease_similarity[own].max(axis=0, initial=0) for own in np.split(pairs.indices, pairs.indptr[1:-1])]
    )
    one_way = pairs @ best_match.T
    counts = pairs.sum(axis=1)
    similarity = (one_way + one_way.T) / np.maximum(counts[:, None] + counts, 1)  # 0/0 for two empty rows.
    np.fill_diagonal(similarity, 1)
    return similarity.astype(np.float32, copy=False)


def nearest_neighbours(similarity: np.ndarray, count: int) -> np.ndarray:
    """(n, n) bool: each row's `count` most similar others, of those with any similarity."""
    others = np.where(np.eye(len(similarity), dtype=bool), 0, similarity)
    chosen = np.zeros(similarity.shape, bool)
    np.put_along_axis(chosen, np.argsort(-others, axis=1, kind="stable")[:, :count], True, axis=1)
    return chosen & (others > 0)


def unit_rows(weights: np.ndarray) -> np.ndarray:
    """(n, m) with each row's sum scaled to 1."""
    totals = weights.sum(axis=1, keepdims=True)
    return weights / np.where(totals > 0, totals, 1)  # 0/0 for an entity without neighbours.
