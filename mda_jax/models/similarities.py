"""The similarities that models start from, computed once for all that train on the same pairs."""

import numpy as np

from mda_jax.models.contract import Training
from mda_jax.similarity.integrated import Similarities, integrate, semantic_similarity
from mda_jax.similarity.profiles import nearest_neighbours


def similarities(
    training: Training, known: np.ndarray, *, with_sd2: bool = False, phenotype_weight: float = 0
) -> Similarities:
    """The similarities of the pairs in `known` (miRNAs, diseases)."""
    annotations = training.data.annotations
    semantic = training.stages.once(
        ("semantic", with_sd2, phenotype_weight),
        lambda: semantic_similarity(annotations, with_sd2=with_sd2, phenotype_weight=phenotype_weight),
    )
    return integrate(known, semantic, annotations.mirna_similarity)


def training_similarities(training: Training) -> Similarities:
    """The similarities of all the training pairs."""
    return training.stages.once("similarities", lambda: similarities(training, training.data.known))


def neighbour_graphs(training: Training, neighbours: int) -> Similarities:
    """Those, with each row cut down to its nearest neighbours."""
    return Similarities(*(own * nearest_neighbours(own, neighbours) for own in training_similarities(training)))
