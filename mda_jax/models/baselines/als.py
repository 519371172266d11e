"""Alternating least squares for implicit feedback (Hu, Koren and Volinsky 2008)."""

from dataclasses import dataclass
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax.scipy.sparse.linalg import cg

from mda_jax.models.contract import Model, ModelDefinition, State, Training
from mda_jax.nn.training import Array
from mda_jax.settings import Settings, setting

_SOLVER_STEPS = 3  # Of conjugate gradients, from the last sweep's answer (Takacs et al. 2011).


@dataclass(frozen=True)
class AlsSettings(Settings):
    rank: int = setting(32, "The length of each factor.", low=1, high=256)
    confidence: float = setting(5.0, "The weight of a known pair; an unknown one has 1.", low=1)
    ridge: float = setting(10.0, "The penalty on the factors.")
    sweeps: int = setting(15, "How often each side is solved for.", low=1, high=1000)


class Pairs(NamedTuple):
    labels: Array  # (miRNAs, diseases)


def solve_rows(labels: jax.Array, rows: jax.Array, columns: jax.Array, settings: AlsSettings) -> jax.Array:
    """Better factors (rows, rank) for the rows of `labels`, given those of its columns (columns, rank)."""
    shared = columns.T @ columns + settings.ridge * jnp.eye(columns.shape[1])

    def solve(known: jax.Array, start: jax.Array) -> jax.Array:
        def system(factor: jax.Array) -> jax.Array:
            return shared @ factor + (settings.confidence - 1) * (known * (columns @ factor)) @ columns

        return cg(system, settings.confidence * known @ columns, start, maxiter=_SOLVER_STEPS)[0]

    return jax.vmap(solve)(labels, rows)


def build(settings: AlsSettings) -> Model:
    def prepare(training: Training) -> Pairs:
        return Pairs(training.labels.astype(np.float32))

    def fit(key: jax.Array, pairs: Pairs) -> State:
        def sweep(_: int, state: State) -> State:
            mirnas = solve_rows(pairs.labels, state["mirnas"], state["diseases"], settings)
            return {"mirnas": mirnas, "diseases": solve_rows(pairs.labels.T, state["diseases"], mirnas, settings)}

        mirnas, diseases = ((count, settings.rank) for count in pairs.labels.shape)
        start = {"mirnas": jnp.zeros(mirnas), "diseases": 0.1 * jax.random.normal(key, diseases)}
        return jax.lax.fori_loop(0, settings.sweeps, sweep, start)

    return Model(prepare, fit, lambda state, _: state["mirnas"] @ state["diseases"].T)


ALS = ModelDefinition("als", build, AlsSettings, grid={"confidence": (2, 5, 15), "ridge": (3, 10, 30)})
