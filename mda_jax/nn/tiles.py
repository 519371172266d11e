"""Scoring a grid in tiles of diseases, so that memory follows the score matrix."""

from collections.abc import Callable

import jax
import jax.numpy as jnp


def by_column_tiles(score: Callable[[jax.Array], jax.Array], n_columns: int, most_columns: int) -> jax.Array:
    """Join `score(columns)`, each (..., tile), into (..., `n_columns`)."""
    n_tiles = -(-n_columns // max(1, most_columns))
    width = -(-n_columns // n_tiles)
    columns = jnp.minimum(jnp.arange(n_tiles * width), n_columns - 1).reshape(n_tiles, width)
    tiles = jnp.moveaxis(jax.lax.map(score, columns), 0, -2)
    return tiles.reshape(*tiles.shape[:-2], -1)[..., :n_columns]
