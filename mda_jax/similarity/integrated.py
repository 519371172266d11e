"""The two similarity matrices that the papers' models and the baselines start from."""

from typing import NamedTuple

import numpy as np

from mda_jax.data.dataset import Annotations
from mda_jax.similarity.profiles import functional_similarity, interaction_kernel
from mda_jax.similarity.semantic import sd1, sd2


class Similarities(NamedTuple):
    mirna: np.ndarray  # (miRNAs, miRNAs)
    disease: np.ndarray  # (diseases, diseases)


def semantic_similarity(annotations: Annotations, *, with_sd2: bool, phenotype_weight: float = 0) -> np.ndarray:
    """(diseases, diseases) without associations: the user's matrix, else MeSH's, else NaN."""
    similarity = sd1(annotations.descriptors, annotations.mesh)
    if with_sd2:
        similarity = (similarity + sd2(annotations.descriptors, annotations.mesh)) / 2
    outside = np.array([not descriptor for descriptor in annotations.descriptors])
    similarity[outside] = similarity[:, outside] = np.nan
    similarity = _first_known(annotations.disease_similarity, similarity)
    if phenotype_weight and annotations.phenotype_similarity is not None:
        blend = (1 - phenotype_weight) * similarity + phenotype_weight * annotations.phenotype_similarity
        similarity = _first_known(blend, similarity)
    return similarity


def integrate(known: np.ndarray, semantic: np.ndarray, mirna_similarity: np.ndarray | None = None) -> Similarities:
    """Fill the gaps of `semantic` with the interaction kernel, and derive functional similarity from it."""
    disease = _first_known(semantic, interaction_kernel(known.T)) if np.isnan(semantic).any() else semantic
    return Similarities(_first_known(mirna_similarity, functional_similarity(known, disease)), disease)


def _first_known(preferred: np.ndarray | None, otherwise: np.ndarray) -> np.ndarray:
    return otherwise if preferred is None else np.where(np.isnan(preferred), otherwise, preferred)
