"""The ways in which similar entities vote for a pair."""

from typing import TypeAlias

import numpy as np
from scipy import sparse

Kernel: TypeAlias = np.ndarray | sparse.csr_array  # (voters, entities), with an empty diagonal.
_PSEUDOCOUNT = 0.5


def _dense(matrix: np.ndarray | sparse.sparray) -> np.ndarray:
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()


class Side:
    """The visible pairs as (entities, partners): miRNAs x diseases, or the reverse.

    A kernel is (voters, entities), and every vote is (partners, entities).
    """

    def __init__(self, pairs: sparse.sparray) -> None:
        self.pairs = sparse.csr_array(pairs, dtype=np.float32)
        self.by_partner = self.pairs.T.tocsr()
        self.degrees, self.partner_degrees = self.pairs.sum(axis=1), self.pairs.sum(axis=0)
        self.present = (self.degrees > 0).astype(np.float32)

    def alike(self) -> np.ndarray:
        """The squared cosine of two entities' partners, of which rare ones count more."""
        weighted = self.by_partner * (np.maximum(self.partner_degrees, 1) ** -0.75)[:, None]
        alike = self.pairs @ weighted.toarray(order="C")
        lengths = np.sqrt(np.maximum(alike.diagonal(), 1e-9))
        alike /= lengths
        alike /= lengths[:, None]
        np.fill_diagonal(alike, 0)
        return np.square(alike, out=alike)

    def best_relative(self, relatives: sparse.csr_array) -> np.ndarray:
        """Of the relatives that have the partner: the largest share of one's partners that the entity has too."""
        voters, entities = relatives.nonzero()
        shared = (self.pairs[voters] * self.pairs[entities]).sum(axis=1)
        follows = (shared + _PSEUDOCOUNT) / (self.degrees[voters] + 2)
        return self.best(sparse.csr_array((follows.astype(np.float32), (voters, entities)), relatives.shape))

    def total(self, kernel: Kernel, weights: sparse.sparray | None = None) -> np.ndarray:
        """`weights` (entities, partners) stands in for the 0/1 pairs."""
        return _dense((self.by_partner if weights is None else weights.T.tocsr()) @ kernel)

    def mean(self, kernel: Kernel, weights: sparse.sparray | None = None) -> np.ndarray:
        """The root of the share of an entity's neighbours that have the partner; near 0 with few neighbours."""
        return np.sqrt(self.total(kernel, weights) / (self.present @ kernel + np.float32(0.02)))

    def best(self, kernel: Kernel) -> np.ndarray:
        """Close to the similarity of the nearest neighbour that has the partner: an 8-norm."""
        for _ in range(3):
            kernel = kernel * kernel
        return np.sqrt(np.sqrt(np.sqrt(self.total(kernel))))

    def lift(self, kernel: Kernel, prior: float) -> np.ndarray:
        """The log of how much commoner the partner is among the neighbours' pairs than among all pairs.

        It is shrunk to 0 by `prior` times the pairs that a typical entity's neighbours have.
        """
        usual = (self.partner_degrees + _PSEUDOCOUNT) / (self.partner_degrees + _PSEUDOCOUNT).sum()
        seen = self.degrees @ kernel
        shrinkage = np.float32(prior * seen.mean() + 1e-6)  # log(0/0) for an empty kernel.
        return np.log((self.total(kernel) / usual[:, None] + shrinkage) / (seen + shrinkage))
