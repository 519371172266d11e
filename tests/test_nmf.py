import jax
import numpy as np
import pytest

from mda_jax.nn import nmf


def random_problem(seed):
    """With an empty row and column, whose entities are also similar to nothing."""
    rng = np.random.default_rng(seed)
    known = (rng.random((14, 9)) < 0.3).astype("f")
    known[0] = known[:, 0] = 0
    similarities, graphs = [], []
    for n in known.shape:
        values, edges = rng.random((n, n)), np.triu(rng.random((n, n)) < 0.3, 1)
        values[0] = values[:, 0] = edges[0] = 0
        similarities.append(((values + values.T) / 2).astype("f"))
        graphs.append((edges | edges.T).astype("f"))
    return nmf.Problem(known, *similarities, *graphs, *rng.choice([0.2, 0.5, 1, 8], 4).tolist())


def start(problem):
    return nmf.initialise(jax.random.key(0), problem, 4)


@pytest.mark.parametrize("seed", range(20))
def test_objective_never_rises_and_factors_stay_non_negative(seed):
    problem = random_problem(seed)
    factors, values = start(problem), []
    for _ in range(60):
        values.append(float(nmf.objective(factors, problem)))
        factors = nmf.update(factors, problem)
        assert all(np.isfinite(factor).all() and np.min(factor) >= 0 for factor in map(np.asarray, factors))
    assert (np.diff(values) <= 1e-5 * values[0]).all() and values[-1] < 0.9 * values[0]


@pytest.mark.parametrize("packing", [lambda problem: problem, nmf.with_sparse_copies])
def test_update_and_objective_match_plain_numpy(packing):
    problem = packing(random_problem(0))
    a, m, d, sm, sd, alpha, beta, lm, ld, _ = problem
    dm, dd = np.diag(sm.sum(1)), np.diag(sd.sum(1))
    factors = start(problem)
    x, y, w, v = (np.array(factor, float) for factor in factors)
    expected = (
        np.linalg.norm(m - w @ x.T) ** 2
        + alpha * np.linalg.norm(d - v @ y.T) ** 2
        + beta * np.linalg.norm(a - x @ y.T) ** 2
        + lm * np.trace(x.T @ (dm - sm) @ x)
        + ld * np.trace(y.T @ (dd - sd) @ y)
    )
    assert nmf.objective(factors, problem) == pytest.approx(expected, rel=1e-5)
    x = x * (m.T @ w + beta * a @ y + lm * sm @ x) / (x @ w.T @ w + beta * x @ y.T @ y + lm * dm @ x)
    w = w * (m @ x) / (w @ x.T @ x)
    v = v * (d @ y) / (v @ y.T @ y)
    y = y * (alpha * d.T @ v + beta * a.T @ x + ld * sd @ y) / (alpha * y @ v.T @ v + beta * y @ x.T @ x + ld * dd @ y)
    for ours, plain in zip(nmf.update(factors, problem), (x, y, w, v), strict=True):
        np.testing.assert_allclose(ours, plain, rtol=1e-4, atol=1e-7)


def test_convergence_stops_early_and_can_be_mapped():
    problems = [random_problem(seed) for seed in range(3)]
    alone = [nmf.converge(start(problem), problem, 2000)[1] for problem in problems]
    assert all(10 < own.steps < 2000 for own in alone)
    stacked = jax.tree.map(lambda *leaves: np.stack(leaves), *problems)
    mapped = jax.vmap(lambda problem: nmf.converge(start(problem), problem, 2000)[1])(stacked)
    np.testing.assert_allclose(mapped.objective, [own.objective for own in alone], rtol=1e-3)
