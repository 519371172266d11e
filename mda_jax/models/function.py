"""A user's function from training data to scores, as a model."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from mda_jax.errors import InputError
from mda_jax.models.contract import ConfiguredModel, Model, ModelDefinition, Training, no_fit


class Given(NamedTuple):
    scores: np.ndarray  # (miRNAs, diseases)


def from_function(name: str, function: Callable[..., np.ndarray], /, **keywords: Any) -> ConfiguredModel:
    def prepare(training: Training) -> Given:
        scores = np.asarray(function(training.data.without(~training.labels), **keywords), float)
        if scores.shape != training.data.shape:
            raise InputError(f"{name} returned shape {scores.shape}; miRNAs x diseases is {training.data.shape}.")
        return Given(scores)

    model = Model(prepare, no_fit, lambda _, given: given.scores, on_host=True)
    return ModelDefinition(name, lambda _: model).configure()
