"""Training the papers' models the way that they are tested.

Features that were built from a pair have memorised it, and a classifier taught on such pairs learns only
to detect that. So the training pairs are dealt into shares. View v builds its features without share v
and teaches that share; scoring uses features of all training pairs.
"""

from typing import NamedTuple

import numpy as np

from mda_jax.models.contract import Training
from mda_jax.similarity.integrated import Similarities, integrate, semantic_similarity

UNKNOWN, UNUSED = -1, -2


class Lessons(NamedTuple):
    # The pairs behind each view's features, each (miRNAs, diseases). The last has all, and is for scoring.
    visible: list[np.ndarray]
    taught_in: np.ndarray  # (miRNAs, diseases): a pair's view, or UNKNOWN, or UNUSED by the loss.

    @property
    def n_views(self) -> int:
        return max(1, len(self.visible) - 1)


def plan_lessons(training: Training, views: int) -> Lessons:
    """With one view, or with `all_known` features, nothing is hidden: that is the papers' own training."""
    known = training.data.known
    taught_in = np.where(known, 0, UNKNOWN).astype(np.int8)
    if training.loss_mask is not None:
        taught_in[~training.loss_mask] = UNUSED
    views = min(views, int(known.sum()))
    if views == 1 or training.loss_mask is not None:
        return Lessons([known], taught_in)
    taught_in[known] = np.random.default_rng(training.seed).permutation(np.count_nonzero(known)) % views
    return Lessons([*(known & (taught_in != view) for view in range(views)), known], taught_in)


def sampling_chances(pairs: np.ndarray, axis: int) -> np.ndarray:
    """How often to draw each miRNA (axis 0) or disease (axis 1): most of the loss lies with the well-connected."""
    chances = np.sqrt(pairs.sum(axis=1 - axis) + 1)
    return chances / chances.sum()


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
