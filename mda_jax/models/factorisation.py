"""The NMF's settings and inputs, for CNNMDA and for the `nmf` baseline."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mda_jax.nn import nmf
from mda_jax.nn.training import MOST_STEPS, MOST_UNITS, Array
from mda_jax.settings import Settings, setting
from mda_jax.similarity.integrated import Similarities
from mda_jax.similarity.profiles import nearest_neighbours


@dataclass(frozen=True)
class NmfSettings(Settings):
    alpha: float = setting(0.2, "The weight of the disease similarities.", low=0)
    beta: float = setting(0.2, "The weight of the associations.", low=0)
    lambda_mirna: float = setting(0.2, "The weight of smoothness over the miRNAs' graph.", low=0)
    lambda_disease: float = setting(0.2, "The weight of smoothness over the diseases' graph.", low=0)
    # The paper is silent on the rest.
    rank: int = setting(32, "The number of factors.", low=4, high=MOST_UNITS)
    neighbours: int = setting(10, "Edges from each entity in the two graphs.", low=1)
    max_steps: int = setting(300, "The most updates.", low=1, high=MOST_STEPS)
    tolerance: float = setting(1e-4, "Stop when an update lowers the objective by less than this share.", low=0)

    def problem(self, matrices: Sequence[Array]) -> nmf.Problem:
        """From the result of `nmf_matrices`."""
        return nmf.Problem._make([*matrices, self.alpha, self.beta, self.lambda_mirna, self.lambda_disease, None])


def nmf_matrices(neighbours: int, known: np.ndarray, similarity: Similarities) -> tuple[np.ndarray, ...]:
    """The associations, the two similarities and the two graphs."""
    graphs = (nearest_neighbours(matrix, neighbours) for matrix in similarity)
    return known, *similarity, *(graph | graph.T for graph in graphs)  # Symmetric, or the Laplacian identity fails.
