"""A user's function from training data to scores, as a model."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from mda_jax.data.dataset import Dataset
from mda_jax.errors import InputError
from mda_jax.models.contract import ConfiguredModel, Model, ModelDefinition, Training, no_fit


class Given(NamedTuple):
    scores: np.ndarray  # (miRNAs, diseases)


def _as_grid(name: str, returned: Any, data: Dataset) -> np.ndarray:
    """(miRNAs, diseases). A DataFrame's labels count, unless they are mere positions."""
    if hasattr(returned, "reindex") and hasattr(returned, "columns"):
        for axis, names in enumerate(map(list, (data.mirnas, data.diseases))):
            labels = list(returned.axes[axis])
            if labels in (names, list(range(len(names)))):
                continue
            if len(labels) != len(set(names)) or set(labels) != set(names):
                raise InputError(f"{name} returned a DataFrame not labelled by train.mirnas and train.diseases.")
            returned = returned.reindex(names, axis=axis)
    try:
        scores = np.asarray(returned.toarray() if sparse.issparse(returned) else returned, float)
    except (TypeError, ValueError):
        raise InputError(f"{name} returned a {type(returned).__name__}, not an array of scores.") from None
    if scores.shape != data.shape:
        raise InputError(f"{name} returned shape {scores.shape}; miRNAs x diseases is {data.shape}.")
    return scores


def from_function(name: str, function: Callable[..., np.ndarray], /, **keywords: Any) -> ConfiguredModel:
    def prepare(training: Training) -> Given:
        return Given(_as_grid(name, function(training.data.without(~training.labels), **keywords), training.data))

    model = Model(prepare, no_fit, lambda _, given: given.scores, on_host=True)
    return ModelDefinition(name, lambda _: model).configure()
