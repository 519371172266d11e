"""Models whose scores are a product of two matrices made on the host."""

from collections.abc import Callable
from typing import NamedTuple

import jax.numpy as jnp
import numpy as np

from mda_jax.models.contract import Model, Training, no_fit
from mda_jax.nn.training import Array

Factors = tuple[np.ndarray, np.ndarray]


class Product(NamedTuple):
    left: Array  # (miRNAs, k)
    right: Array  # (k, diseases)


def product_model(factors: Callable[[Training], Factors]) -> Model:
    def prepare(training: Training) -> Product:
        return Product(*(np.asarray(factor, np.float32) for factor in factors(training)))

    return Model(prepare, no_fit, lambda _, inputs: jnp.matmul(inputs.left, inputs.right, precision="highest"))
