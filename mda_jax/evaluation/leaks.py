"""Refusing a supplied similarity that would give held-out pairs away."""

import numpy as np

from mda_jax.data.dataset import Dataset
from mda_jax.errors import InputError
from mda_jax.similarity.integrated import semantic_similarity
from mda_jax.similarity.profiles import functional_similarity, interaction_kernel

SUPPLIED_WARNING = "A supplied similarity was used: if it was computed from the associations, the results are too good."
_MATCH_TOLERANCE = 0.006  # Allows for a file saved with two decimals.
_MATCH_SHARE = 0.5


def require_independence(data: Dataset, needed_by: str, alternative: str = "") -> None:
    """No test can recognise every matrix that was made of the pairs, so the user has to vouch for theirs."""
    if data.annotations.has_supplied_similarity and not data.annotations.similarity_is_independent:
        raise InputError(
            f"{needed_by} would leak if your similarity was computed from the associations, as functional similarity "
            "and interaction kernels are. If it was not, add `--config.data.similarity_is_independent=true` "
            f"(in Python, `similarity_is_independent=True`). If it was, leave it out.{alternative}"
        )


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
