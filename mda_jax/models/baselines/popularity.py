"""(The miRNA's training pairs + 0.5) x (the disease's + 0.5): the figure to beat."""

import numpy as np

from mda_jax.models.baselines.product import Factors, product_model
from mda_jax.models.contract import Model, ModelDefinition
from mda_jax.settings import Settings

_PSEUDOCOUNT = 0.5


def counts(pairs: np.ndarray) -> Factors:
    """The margins of `pairs` (miRNAs, diseases), as (miRNAs, 1) and (1, diseases)."""
    return pairs.sum(axis=1, keepdims=True) + _PSEUDOCOUNT, pairs.sum(axis=0, keepdims=True) + _PSEUDOCOUNT


def build(_: Settings) -> Model:
    return product_model(lambda training: counts(training.labels))


POPULARITY = ModelDefinition("popularity", build)
