"""CNNMDA's graph-regularised non-negative matrix factorisation, by multiplicative updates.

    |M - W X'|^2 + alpha |D - V Y'|^2 + beta |A - X Y'|^2 + lambda_m tr(X' Lm X) + lambda_d tr(Y' Ld Y)

Every function is pure and jitted, and can be mapped with `jax.vmap`.
"""

from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax.typing import ArrayLike

# Prevents 0/0 in the row of an entity with no pairs and no similar entity.
_SMALLEST_DENOMINATOR = 1e-12
# Factors decay geometrically towards zero; below this they turn denormal or stick at zero for good.
_SMALLEST_FACTOR = 1e-9
_STEPS_BETWEEN_CHECKS = 10


class Problem(NamedTuple):
    associations: ArrayLike  # A, (miRNAs, diseases)
    mirna_similarity: ArrayLike  # M, (miRNAs, miRNAs)
    disease_similarity: ArrayLike  # D, (diseases, diseases)
    mirna_graph: ArrayLike  # Sm, symmetric 0/1, (miRNAs, miRNAs)
    disease_graph: ArrayLike  # Sd, symmetric 0/1, (diseases, diseases)
    alpha: float = 0.2
    beta: float = 0.2
    lambda_mirna: float = 0.2
    lambda_disease: float = 0.2


class Factors(NamedTuple):
    x: jax.Array  # (miRNAs, rank)
    y: jax.Array  # (diseases, rank)
    w: jax.Array  # (miRNAs, rank)
    v: jax.Array  # (diseases, rank)


class Convergence(NamedTuple):
    steps: jax.Array
    objective: jax.Array


def _matrices(problem: Problem) -> list[jax.Array]:
    return [jnp.asarray(matrix, jnp.float32) for matrix in problem[:5]]


@partial(jax.jit, static_argnames="rank")
def initialise(key: jax.Array, problem: Problem, rank: int) -> Factors:
    """Uniform factors whose products are about as large as the similarities."""
    n_mirnas, n_diseases = jnp.shape(problem.associations)
    scale = 2 * jnp.sqrt(jnp.mean(problem.mirna_similarity) / rank)
    first, second = scale * jax.random.uniform(key, (2, n_mirnas + n_diseases, rank), minval=0.01)
    return Factors(first[:n_mirnas], first[n_mirnas:], second[:n_mirnas], second[n_mirnas:])


def _scaled(factor: jax.Array, numerator: jax.Array, denominator: jax.Array) -> jax.Array:
    return jnp.maximum(factor * numerator / jnp.maximum(denominator, _SMALLEST_DENOMINATOR), _SMALLEST_FACTOR)


@jax.jit
def update(factors: Factors, problem: Problem) -> Factors:
    """One round of Eq. 20 to 23. The paper's Eq. 22 repeats Eq. 21; V's rule here follows from Eq. 18."""
    a, m, d, mirna_graph, disease_graph = _matrices(problem)
    alpha, beta, lambda_m, lambda_d = problem[5:]
    x, y, w, v = factors
    yy = y.T @ y
    x = _scaled(
        x,
        m.T @ w + beta * (a @ y) + lambda_m * (mirna_graph @ x),
        x @ (w.T @ w + beta * yy) + lambda_m * mirna_graph.sum(axis=1, keepdims=True) * x,
    )
    xx = x.T @ x
    w = _scaled(w, m @ x, w @ xx)
    v = _scaled(v, d @ y, v @ yy)
    y = _scaled(
        y,
        alpha * (d.T @ v) + beta * (a.T @ x) + lambda_d * (disease_graph @ y),
        y @ (alpha * (v.T @ v) + beta * xx) + lambda_d * disease_graph.sum(axis=1, keepdims=True) * y,
    )
    return Factors(x, y, w, v)


@jax.jit
def objective(factors: Factors, problem: Problem) -> jax.Array:
    a, m, d, mirna_graph, disease_graph = _matrices(problem)
    x, y, w, v = factors

    def roughness(factor: jax.Array, graph: jax.Array) -> jax.Array:
        return jnp.sum(factor * (graph.sum(axis=1, keepdims=True) * factor - graph @ factor))

    return (
        jnp.sum((m - w @ x.T) ** 2)
        + problem.alpha * jnp.sum((d - v @ y.T) ** 2)
        + problem.beta * jnp.sum((a - x @ y.T) ** 2)
        + problem.lambda_mirna * roughness(x, mirna_graph)
        + problem.lambda_disease * roughness(y, disease_graph)
    )


@jax.jit
def converge(
    factors: Factors, problem: Problem, max_steps: int = 300, tolerance: float = 1e-4
) -> tuple[Factors, Convergence]:
    """Update until a step lowers the objective by less than the share `tolerance`, judged every ten steps."""
    Carry = tuple[Factors, jax.Array, jax.Array, jax.Array]

    def improving(carry: Carry) -> jax.Array:
        _, steps, value, previous = carry
        return (steps < max_steps) & (previous - value > _STEPS_BETWEEN_CHECKS * tolerance * value)

    def advance(carry: Carry) -> Carry:
        factors, steps, value, _ = carry
        count = jnp.minimum(_STEPS_BETWEEN_CHECKS, max_steps - steps)
        factors = jax.lax.fori_loop(0, count, lambda _, factors: update(factors, problem), factors)
        return factors, steps + count, objective(factors, problem), value

    start = (factors, jnp.int32(0), objective(factors, problem), jnp.float32(jnp.inf))
    factors, steps, value, _ = jax.lax.while_loop(improving, advance, start)
    return factors, Convergence(steps, value)
