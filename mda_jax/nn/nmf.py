"""CNNMDA's graph-regularised non-negative matrix factorisation, by multiplicative updates.

    |M - W X'|^2 + alpha |D - V Y'|^2 + beta |A - X Y'|^2 + lambda_m tr(X' Lm X) + lambda_d tr(Y' Ld Y)

The four steps are pure and jitted, and can be mapped with `jax.vmap`.
"""

from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from mda_jax.nn.training import Array

# Prevents 0/0 in the row of an entity with no pairs and no similar entity.
_SMALLEST_DENOMINATOR = 1e-12
# Factors decay geometrically towards zero; below this they turn denormal or stick at zero for good.
_SMALLEST_FACTOR = 1e-9
_STEPS_BETWEEN_CHECKS = 25
_PIECE = 8
_PIECES_ROUNDING = 256  # So that similar problems share a compiled program.


class SparseRows(NamedTuple):
    """A matrix as pieces of rows with eight entries each, which XLA multiplies faster than single entries."""

    rows: Array  # (pieces,), sorted.
    columns: Array  # (pieces, 8)
    values: Array  # (pieces, 8)


class Problem(NamedTuple):
    associations: Array  # A, (miRNAs, diseases)
    mirna_similarity: Array  # M, (miRNAs, miRNAs)
    disease_similarity: Array  # D, (diseases, diseases)
    mirna_graph: Array  # Sm, symmetric 0/1, (miRNAs, miRNAs)
    disease_graph: Array  # Sd, symmetric 0/1, (diseases, diseases)
    alpha: float = 0.2
    beta: float = 0.2
    lambda_mirna: float = 0.2
    lambda_disease: float = 0.2
    sparse: tuple[SparseRows, SparseRows] | None = None  # [A, Sm] and [A', Sd]; see `with_sparse_copies`.


class Factors(NamedTuple):
    x: jax.Array  # (miRNAs, rank)
    y: jax.Array  # (diseases, rank)
    w: jax.Array  # (miRNAs, rank)
    v: jax.Array  # (diseases, rank)


class Convergence(NamedTuple):
    steps: jax.Array
    objective: jax.Array


class _Invariants(NamedTuple):
    m_transposed: jax.Array
    d_transposed: jax.Array
    mirna_degrees: jax.Array  # (miRNAs, 1)
    disease_degrees: jax.Array  # (diseases, 1)
    squares: jax.Array  # The objective of factors that are all zero.


Carry = tuple[Factors, jax.Array, jax.Array, jax.Array]  # Steps taken, the objective, and the one before.


def _matrices(problem: Problem) -> list[jax.Array]:
    return [jnp.asarray(matrix, jnp.float32) for matrix in problem[:5]]


def with_sparse_copies(problem: Problem) -> Problem:
    """The same problem, solved about twice as fast if A and the graphs are sparse. Call it outside `jit`."""
    a = np.asarray(problem.associations)
    return problem._replace(
        sparse=(
            _sparse_rows(np.hstack([a, problem.mirna_graph])),
            _sparse_rows(np.hstack([a.T, problem.disease_graph])),
        )
    )


def _sparse_rows(matrix: np.ndarray) -> SparseRows:
    rows, columns = np.nonzero(matrix)
    slots = (np.arange(len(rows)) - np.searchsorted(rows, rows)) % _PIECE
    pieces = np.cumsum(slots == 0) - 1
    size = (np.count_nonzero(slots == 0) // _PIECES_ROUNDING + 1) * _PIECES_ROUNDING
    packed = SparseRows(
        np.full(size, len(matrix) - 1), np.zeros((size, _PIECE), int), np.zeros((size, _PIECE), np.float32)
    )
    packed.rows[pieces], packed.columns[pieces, slots], packed.values[pieces, slots] = (
        rows,
        columns,
        matrix[rows, columns],
    )
    return packed


def _linked_sum(problem: Problem, side: int, partners: jax.Array, peers: jax.Array) -> jax.Array:
    """A @ partners + Sm @ peers for the miRNAs (side 0), or A' @ partners + Sd @ peers for the diseases."""
    if problem.sparse is None:
        a, _, _, *graphs = _matrices(problem)
        return (a.T if side else a) @ partners + graphs[side] @ peers
    rows, columns, values = problem.sparse[side]
    terms = jnp.vstack([partners, peers]).at[columns].get(mode="promise_in_bounds") * values[..., None]
    return jnp.zeros_like(peers).at[rows].add(sum(jnp.unstack(terms, axis=1)), indices_are_sorted=True)


@partial(jax.jit, static_argnames="rank")
def initialise(key: jax.Array, problem: Problem, rank: int) -> Factors:
    """Uniform factors whose products are about as large as the similarities."""
    n_mirnas, n_diseases = jnp.shape(problem.associations)
    scale = 2 * jnp.sqrt(jnp.mean(problem.mirna_similarity) / rank)
    first, second = scale * jax.random.uniform(key, (2, n_mirnas + n_diseases, rank), minval=0.01)
    return Factors(first[:n_mirnas], first[n_mirnas:], second[:n_mirnas], second[n_mirnas:])


def _scaled(factor: jax.Array, numerator: jax.Array, denominator: jax.Array) -> jax.Array:
    return jnp.maximum(factor * numerator / jnp.maximum(denominator, _SMALLEST_DENOMINATOR), _SMALLEST_FACTOR)


def _invariants(problem: Problem) -> _Invariants:
    """Without the barrier XLA would redo them in every step of a loop."""
    a, m, d, mirna_graph, disease_graph = _matrices(problem)
    squares = jnp.sum(m**2) + problem.alpha * jnp.sum(d**2) + problem.beta * jnp.sum(a**2)
    degrees = mirna_graph.sum(axis=1, keepdims=True), disease_graph.sum(axis=1, keepdims=True)
    return jax.lax.optimization_barrier(_Invariants(m.T, d.T, *degrees, squares))


@jax.jit
def update(factors: Factors, problem: Problem) -> Factors:
    """One round of Eq. 20 to 23. The paper's Eq. 22 repeats Eq. 21; V's rule here follows from Eq. 18."""
    return _update(factors, problem, _invariants(problem))


def _update(factors: Factors, problem: Problem, invariants: _Invariants) -> Factors:
    _, m, d, _, _ = _matrices(problem)
    m_transposed, d_transposed, mirna_degrees, disease_degrees, _ = invariants
    alpha, beta, lambda_m, lambda_d = problem[5:9]
    x, y, w, v = factors
    yy = y.T @ y
    x = _scaled(
        x,
        m_transposed @ w + _linked_sum(problem, 0, beta * y, lambda_m * x),
        x @ (w.T @ w + beta * yy) + lambda_m * mirna_degrees * x,
    )
    xx = x.T @ x
    w = _scaled(w, m @ x, w @ xx)
    v = _scaled(v, d @ y, v @ yy)
    y = _scaled(
        y,
        alpha * (d_transposed @ v) + _linked_sum(problem, 1, beta * x, lambda_d * y),
        y @ (alpha * (v.T @ v) + beta * xx) + lambda_d * disease_degrees * y,
    )
    return Factors(x, y, w, v)


@jax.jit
def objective(factors: Factors, problem: Problem) -> jax.Array:
    return _objective(factors, problem, _invariants(problem))


def _objective(factors: Factors, problem: Problem, invariants: _Invariants) -> jax.Array:
    """With the squares multiplied out, it needs no product as large as a similarity matrix."""
    _, m, d, _, _ = _matrices(problem)
    alpha, beta, lambda_m, lambda_d = problem[5:9]
    x, y, w, v = factors
    xx, yy = x.T @ x, y.T @ y
    of_x = lambda_m * invariants.mirna_degrees * x - _linked_sum(problem, 0, beta * y, lambda_m * x)
    of_y = lambda_d * invariants.disease_degrees * y - _linked_sum(problem, 1, beta * x, lambda_d * y)
    return (
        invariants.squares
        + jnp.sum(w * (w @ xx - 2 * (m @ x)) + x * (of_x + beta * (x @ yy)))
        + jnp.sum(alpha * v * (v @ yy - 2 * (d @ y)) + y * of_y)
    )


@jax.jit
def converge(
    factors: Factors, problem: Problem, max_steps: int = 300, tolerance: float = 1e-4
) -> tuple[Factors, Convergence]:
    """Update until a step lowers the objective by less than the share `tolerance`, judged every 25 steps."""
    invariants = _invariants(problem)

    def improving(carry: Carry) -> jax.Array:
        _, steps, value, previous = carry
        return (steps < max_steps) & (previous - value > _STEPS_BETWEEN_CHECKS * tolerance * value)

    def advance(carry: Carry) -> Carry:
        factors, steps, value, _ = carry
        count = jnp.minimum(_STEPS_BETWEEN_CHECKS, max_steps - steps)
        factors = jax.lax.fori_loop(0, count, lambda _, factors: _update(factors, problem, invariants), factors)
        return factors, steps + count, _objective(factors, problem, invariants), value

    start = (factors, jnp.int32(0), _objective(factors, problem, invariants), jnp.float32(jnp.inf))
    factors, steps, value, _ = jax.lax.while_loop(improving, advance, start)
    return factors, Convergence(steps, value)
