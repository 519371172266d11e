"""Kernel ridge regression from each side, summed. A kernel is half similarity, half interaction profile."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from mda_jax.models.baselines.product import Factors, product_model
from mda_jax.models.contract import Model, ModelDefinition, Training
from mda_jax.models.similarities import training_similarities
from mda_jax.settings import Settings, setting
from mda_jax.similarity.profiles import interaction_kernel


@dataclass(frozen=True)
class RlsSettings(Settings):
    ridge: float = setting(1.0, "Added to the diagonal of each kernel.")


def build(settings: RlsSettings) -> Model:
    def smoother(similarity: np.ndarray, profiles: np.ndarray) -> np.ndarray:
        kernel = (similarity + interaction_kernel(profiles)) / 2
        return linalg.solve(kernel + settings.ridge * np.eye(len(kernel), dtype=np.float32), kernel, assume_a="gen")

    def factors(training: Training) -> Factors:
        known = training.data.known
        mirna, disease = map(smoother, training_similarities(training), (known, known.T))
        return np.hstack([mirna, training.labels]), np.vstack([training.labels, disease])

    return product_model(factors)


RLS = ModelDefinition("rls", build, RlsSettings, grid={"ridge": (1, 3, 10, 30, 100, 300)})
