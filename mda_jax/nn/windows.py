"""A tower's log-odds for many pairs, evaluating each distinct window once.

A pair's input is its miRNA's row over its disease's row. Association rows are sparse, so at any place
along them most entities show the same few patterns, and most pairs share their window with other pairs.
"""

from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from mda_jax.nn.towers import COSTLY, MARGIN, STRIDE, Tower
from mda_jax.nn.training import Array, Params

_SPAN = 2  # Output positions in a window. More would need fewer products each, but fewer windows would be alike.
_HOP = _SPAN * STRIDE
WINDOW = _HOP + 2 * MARGIN
_CHUNK = 768  # Windows at a time: their activations stay in the cache.


class Rows(NamedTuple):
    """One side's input rows."""

    padded: Array  # (entities, padded width)
    # (entities, places): the first entity whose window there is the same.
    first_alike: Array
    # (entities,): the column of the other side's row that is zeroed for a pair with this entity, or -1.
    own_column: Array


def _n_places(width: int) -> int:
    return -(-(width // STRIDE) // _SPAN)


def _padding(width: int) -> list[tuple[int, int]]:
    return [(0, 0), (MARGIN, _HOP * _n_places(width) + MARGIN - width)]


def distinct_rows(values: jax.Array) -> Rows:
    """For dense `values` (entities, width), which share no windows. Unlike `make_rows`, it can be traced."""
    n, width = values.shape
    first_alike = jnp.broadcast_to(jnp.arange(n)[:, None], (n, _n_places(width)))
    return Rows(jnp.pad(values, _padding(width)), first_alike, jnp.full(n, -1))


def make_rows(values: Array, own_column: np.ndarray | None = None) -> Rows:
    """Index `values` (entities, width) on the host."""
    n, n_places = len(values), _n_places(values.shape[1])
    own_column = np.full(n, -1) if own_column is None else own_column
    padded = np.pad(values.astype(np.float32), _padding(values.shape[1]))

    bits = padded.view(np.uint32)
    windows = np.lib.stride_tricks.sliding_window_view((bits ^ bits >> 16).astype(np.uint64), WINDOW, axis=1)
    salt = np.random.default_rng(0).integers(2**63, size=WINDOW, dtype=np.uint64) * 2 + 1
    hashes = windows[:, ::_HOP] @ salt
    first_alike = np.empty((n, n_places), np.int32)
    for place, column in enumerate(hashes.T):
        offset = own_column + MARGIN - _HOP * place
        # Where its own cell is zeroed, an entity's windows are like no other's.
        alone = (own_column >= 0) & (offset >= 0) & (offset < WINDOW)
        _, first, kind = np.unique(column[~alone], return_index=True, return_inverse=True)
        first_alike[:, place] = np.arange(n)
        first_alike[~alone, place] = np.flatnonzero(~alone)[first][kind]
    return Rows(padded, first_alike, own_column.astype(np.int32))


def _windows(top: Rows, bottom: Rows, i: jax.Array, j: jax.Array, places: jax.Array) -> jax.Array:
    """(n, 2, 20) for miRNAs `i` (n,) and diseases `j` (n,), with each pair's own two cells zeroed."""
    starts = jnp.broadcast_to(_HOP * places, i.shape)
    columns = starts[:, None] - MARGIN + jnp.arange(WINDOW)

    def cut(rows: Rows, entities: jax.Array, zeroed: jax.Array) -> jax.Array:
        cells = jax.vmap(lambda row, start: jax.lax.dynamic_slice(rows.padded, (row, start), (1, WINDOW))[0])
        return jnp.where(columns == zeroed[:, None], 0, cells(entities, starts))

    return jnp.stack([cut(top, i, bottom.own_column[j]), cut(bottom, j, top.own_column[i])], axis=1)


def pair_logits(tower: Tower, params: Params, top: Rows, bottom: Rows, i: jax.Array, j: jax.Array) -> jax.Array:
    """The log-odds of the pairs (`i`, `j`), each (pairs,)."""
    top, bottom, i, j = jax.tree.map(jnp.asarray, (top, bottom, i, j))
    n_places = top.first_alike.shape[1]

    def shares(cells: jax.Array) -> jax.Array:
        pairs, places = jnp.divmod(cells, n_places)
        return tower.apply(params, _windows(top, bottom, i[pairs], j[pairs], places), _SPAN * places)

    cells = jnp.arange(len(i) * n_places)
    if len(cells) <= _CHUNK:
        return shares(cells).reshape(len(i), -1).sum(axis=1)

    kinds = top.first_alike[i] * len(bottom.padded) + bottom.first_alike[j]
    order = jnp.arange(len(i))
    first = jnp.where(kinds[:, None] == kinds, order[:, None], len(i)).min(axis=1)
    is_new = (first == order[:, None]).ravel()
    slots, n_chunks = jnp.cumsum(is_new) - 1, -(-len(cells) // _CHUNK)
    distinct = jnp.full(n_chunks * _CHUNK, -1).at[jnp.where(is_new, slots, n_chunks * _CHUNK)].set(cells, mode="drop")

    # A loop that ended with the distinct windows would have no gradient, so the empty chunks are skipped.
    @partial(jax.checkpoint, prevent_cse=False, policy=jax.checkpoint_policies.save_only_these_names(COSTLY))
    def chunk_shares(cells: jax.Array) -> jax.Array:
        return jax.lax.cond(cells[0] < 0, lambda _: jnp.zeros(_CHUNK), shares, jnp.maximum(cells, 0))

    table = jax.lax.map(chunk_shares, distinct.reshape(n_chunks, _CHUNK)).ravel()
    return table[jnp.take_along_axis(slots.reshape(first.shape), first, axis=0)].sum(axis=1)


def grid_logits(tower: Tower, params: Params, top: Rows, bottom: Rows) -> jax.Array:
    """The log-odds of every pair, (miRNAs, diseases)."""
    top, bottom = jax.tree.map(jnp.asarray, (top, bottom))  # NumPy's arrays take no traced index.
    shape, n_places = (len(top.padded), len(bottom.padded)), top.first_alike.shape[1]

    def distinct(first_alike: jax.Array) -> tuple[jax.Array, jax.Array, jax.Array]:
        is_first = first_alike == jnp.arange(len(first_alike))
        return jnp.flatnonzero(is_first, size=len(first_alike)), (jnp.cumsum(is_first) - 1)[first_alike], is_first.sum()

    def add_place(place: jax.Array, carry: tuple[jax.Array, jax.Array]) -> tuple[jax.Array, jax.Array]:
        logits, table = carry
        top_examples, top_kind, n_top = distinct(top.first_alike[:, place])
        bottom_examples, bottom_kind, n_bottom = distinct(bottom.first_alike[:, place])

        def fill(chunk: jax.Array, table: jax.Array) -> jax.Array:
            a, b = jnp.divmod(chunk * _CHUNK + jnp.arange(_CHUNK), n_bottom)
            windows = _windows(top, bottom, top_examples.take(a, mode="clip"), bottom_examples[b], place)
            return jax.lax.dynamic_update_slice(table, tower.apply(params, windows, _SPAN * place), (chunk * _CHUNK,))

        table = jax.lax.fori_loop(0, -(-n_top * n_bottom // _CHUNK), fill, table)
        return logits + table[top_kind[:, None] * n_bottom + bottom_kind], table

    start = jnp.zeros(shape), jnp.zeros(shape[0] * shape[1] + _CHUNK)
    return jax.lax.fori_loop(0, n_places, add_place, start)[0]
