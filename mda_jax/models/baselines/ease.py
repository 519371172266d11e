"""EASE (Steck 2019) from both sides: each disease is regressed on the other diseases, and each miRNA likewise."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from mda_jax.models.baselines.product import Factors, product_model
from mda_jax.models.contract import Model, ModelDefinition, Training
from mda_jax.settings import Settings, setting


@dataclass(frozen=True)
class EaseSettings(Settings):
    ridge: float = setting(50.0, "The penalty on the regressions' weights.")


def column_weights(known: np.ndarray, ridge: float) -> np.ndarray:
    """(columns, columns), with a zero diagonal: the ridge regression of each column on the others."""
    identity = np.eye(known.shape[1], dtype=np.float32)
    precision = linalg.inv(known.T @ known + ridge * identity)
    return identity - precision / np.diag(precision)


def build(settings: EaseSettings) -> Model:
    def factors(training: Training) -> Factors:
        known = training.data.known.astype(np.float32)
        disease, mirna = (column_weights(own, settings.ridge) for own in (known, known.T))
        return np.hstack([mirna.T, training.labels]), np.vstack([training.labels, disease])

    return product_model(factors)


EASE = ModelDefinition("ease", build, EaseSettings, grid={"ridge": (10, 30, 100, 300, 1000, 3000, 10_000)})
