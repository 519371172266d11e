"""The NMF's settings and inputs, for CNNMDA and for the `nmf` baseline."""

from dataclasses import dataclass

import numpy as np

from mda_jax.nn import nmf
from mda_jax.nn.training import MOST_STEPS, MOST_UNITS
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


def nmf_problem(settings: NmfSettings, known: np.ndarray, similarity: Similarities) -> nmf.Problem:
    graphs = [nearest_neighbours(matrix, settings.neighbours) for matrix in similarity]
    weights = settings.alpha, settings.beta, settings.lambda_mirna, settings.lambda_disease
    symmetric = [(graph | graph.T).astype(np.float32) for graph in graphs]  # Or the Laplacian identity fails.
    return nmf.with_sparse_copies(
        nmf.Problem(known.astype(np.float32), *similarity, symmetric[0], symmetric[1], *weights)
    )
