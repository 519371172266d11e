"""The one training loop."""

import math
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import optax

MOST_STEPS, MOST_BATCH, MOST_UNITS = 1_000_000, 65_536, 8192  # Limits that catch a slip in a setting.
_FULL_PACE_FAN_IN = 500
Array = Any  # NumPy on the host, and JAX inside a compiled function.
Params = Any
Carry = tuple[Params, optax.OptState]


def pace(fan_in: int) -> float:
    """Adam moves every weight alike, so a very wide layer's output would jump; such a layer goes slower."""
    return min(1.0, _FULL_PACE_FAN_IN / fan_in)


def schedule(steps: int, learning_rate: float) -> optax.Schedule:
    """A short warm-up, then cosine decay."""
    return optax.warmup_cosine_decay_schedule(0.1 * learning_rate, learning_rate, steps // 20, steps + 1)


def train(
    key: jax.Array,
    params: Params,
    loss: Callable[[Params, jax.Array, jax.Array], jax.Array],
    steps: int,
    learning_rate: float,
    weight_decay: float | jax.Array = 0.0,
) -> tuple[Params, jax.Array]:
    """AdamW. Returns the parameters and each step's loss, (steps,).

    `loss(params, key, step)` picks its own batch. Its key is derived from `key`, which may also have
    made the parameters.
    """
    # One flat vector makes the update a few operations, whatever the number of layers.
    optimiser = optax.flatten(optax.adamw(schedule(steps, learning_rate), weight_decay=weight_decay))

    def step(carry: Carry, index: jax.Array) -> tuple[Carry, jax.Array]:
        params, state = carry
        value, gradients = jax.value_and_grad(loss)(params, jax.random.fold_in(key, index + 2**30), index)
        updates, state = optimiser.update(gradients, state, params)
        updates = jax.tree.map(lambda update: update * pace(math.prod(update.shape[:-1])), updates)
        return (optax.apply_updates(params, updates), state), value

    (params, _), losses = jax.lax.scan(step, (params, optimiser.init(params)), jnp.arange(steps))
    return params, losses
