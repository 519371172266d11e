"""The two similarity matrices that the papers' models and the baselines start from."""

from typing import NamedTuple

import numpy as np

from mda_jax.data.dataset import Annotations, Dataset
from mda_jax.errors import InputError
from mda_jax.similarity.profiles import functional_similarity, interaction_kernel
from mda_jax.similarity.semantic import sd1, sd2

_MATCH_TOLERANCE = 0.006  # Allows for a file saved with two decimals.
_MATCH_SHARE = 0.5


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


def refuse_label_made(data: Dataset) -> None:
    """Raise if a user's similarity was computed, wholly or in good part, from all the known pairs."""
    annotations = data.annotations
    for side, given, profiles in (
        ("mirna", annotations.mirna_similarity, data.known),
        ("disease", annotations.disease_similarity, data.known.T),
    ):
        if given is None:
            continue
        suspects = {"interaction-profile kernel": interaction_kernel(profiles)}
        if side == "mirna":
            semantic = np.nan_to_num(semantic_similarity(annotations, with_sd2=False))
            suspects["functional similarity"] = functional_similarity(data.known, semantic)
        for name, suspect in suspects.items():
            if _matches(given, suspect):
                raise InputError(
                    f"data.{side}_similarity matches the {name} of all known pairs, so it would leak the "
                    "held-out ones. Leave it out: that similarity is rebuilt from each split's training pairs."
                )


def _matches(given: np.ndarray, suspect: np.ndarray) -> bool:
    """Equal in many cells, as when a kernel fills gaps; or a rising function of it, as with another bandwidth."""
    from scipy.stats import spearmanr

    stride = max(1, len(given) // 1000)
    given, suspect = given[::stride, ::stride], suspect[::stride, ::stride]
    compared = ~np.isnan(given) & ~np.eye(len(given), dtype=bool)
    given, suspect = given[compared], suspect[compared]
    telling = (suspect > 0.05) & (suspect < 0.95)
    if telling.sum() < 10 or np.ptp(given) == 0:
        return False
    equal_share = np.mean(np.abs(given - suspect)[telling] < _MATCH_TOLERANCE)
    exact_share = np.mean(np.abs(given - suspect)[telling] < 1e-5)
    return bool(equal_share > _MATCH_SHARE or exact_share > 0.05 or spearmanr(given, suspect).statistic > 0.98)
