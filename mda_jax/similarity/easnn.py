"""EASNN: DMFVAE's enhancement of the association matrix by self-adjusting nearest neighbours."""

import numpy as np

from mda_jax.similarity.profiles import unit_rows


def adaptive_neighbours(similarity: np.ndarray) -> np.ndarray:
    """(n, n): each row's similarities to the neighbours before its curve flattens, the rest zeroed.

    The cut is the first k with s[k] - s[k+l] < s[k+l] - s[k+3l], where l is a fifth of the row. Where
    no k qualifies the paper is silent, and all are kept. Ties at the cut are kept together.
    """
    n = len(similarity)
    others = np.where(np.eye(n, dtype=bool), 0, similarity)
    ranked = -np.sort(-others, axis=1)
    step = max(1, n // 5)
    span = n - 3 * step
    if span <= 0:
        return others
    near, middle, far = (ranked[:, start : start + span] for start in (0, step, 3 * step))
    qualifies = near - middle < middle - far
    floor = np.where(qualifies.any(axis=1), ranked[np.arange(n), qualifies.argmax(axis=1)], 0)
    return np.where(others >= floor[:, None], others, 0)


def easnn(known: np.ndarray, mirna_similarity: np.ndarray, disease_similarity: np.ndarray) -> np.ndarray:
    """A' = max(A, (Am + Ad) / 2), (miRNAs, diseases)."""
    known = np.asarray(known, np.float32)
    by_mirna = unit_rows(adaptive_neighbours(mirna_similarity)) @ known
    by_disease = known @ unit_rows(adaptive_neighbours(disease_similarity)).T
    return np.maximum(known, (by_mirna + by_disease) / 2)
