"""Training the papers' models the way that they are tested.

Features that were built from a pair have memorised it, and a classifier trained on such pairs learns only
to detect that. So the training pairs are dealt into shares. Episode e builds its features without share e
and has that share as its positives; scoring uses features of all training pairs.
"""

from typing import NamedTuple

import numpy as np

from mda_jax.models.contract import Training
from mda_jax.nn.training import Array
from mda_jax.settings import setting

UNKNOWN, UNUSED = -1, -2


class Episodes(NamedTuple):
    # The pairs behind each episode's features, each (miRNAs, diseases). The last has all, and is for scoring.
    visible: list[np.ndarray]
    episode_of: np.ndarray  # (miRNAs, diseases): a pair's episode, or UNKNOWN, or UNUSED by the loss.

    @property
    def n_episodes(self) -> int:
        return max(1, len(self.visible) - 1)


def episodes_setting() -> int:
    help = "Shares of the training pairs, each hidden from the features in turn; 1 is the paper's plain training."
    return setting(5, help, low=1, high=100, key="views")


def plan_episodes(training: Training, count: int) -> Episodes:
    """With one, or with `all_known` features, nothing is hidden: that is the papers' own training."""
    known = training.data.known
    episode_of = np.where(known, 0, UNKNOWN).astype(np.int8)
    if training.loss_mask is not None:
        episode_of[~training.loss_mask] = UNUSED
    count = min(count, int(known.sum()))
    if count == 1 or training.loss_mask is not None:
        return Episodes([known], episode_of)
    episode_of[known] = np.random.default_rng(training.seed).permutation(np.count_nonzero(known)) % count
    return Episodes(visible_pairs(episode_of, count), episode_of)


def visible_pairs(episode_of: Array, count: int) -> list[Array]:
    """The known pairs less each of the first `count` shares in turn, and then all of them."""
    known = episode_of >= 0
    return [*(known & (episode_of != episode) for episode in range(count)), known]


def sampling_chances(pairs: np.ndarray, axis: int) -> np.ndarray:
    """How often to draw each miRNA (axis 0) or disease (axis 1): most of the loss lies with the well-connected."""
    chances = np.sqrt(pairs.sum(axis=1 - axis) + 1)
    return chances / chances.sum()
