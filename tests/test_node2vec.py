import numpy as np
import pytest

from mda_jax.nn.node2vec import bipartite_walks, skip_gram


@pytest.mark.parametrize(("p", "q"), [(1, 1), (0.25, 2), (4, 0.5)])
def test_steps_follow_the_second_order_rule(p, q):
    weights = np.array([[1, 2, 0, 0.5], [0.5, 1, 3, 0], [0, 0, 0, 0]])
    graph = np.block([[np.zeros((3, 3)), weights], [weights.T, np.zeros((4, 4))]])
    walks = bipartite_walks(np.random.default_rng(0), weights, 4000, 12, p, q)
    assert 2 not in walks
    counts = np.zeros((7, 7, 7))
    np.add.at(counts, (walks[:, :-2], walks[:, 1:-1], walks[:, 2:]), 1)
    for previous, current in np.argwhere(counts.sum(axis=2)):
        assert graph[previous, current]
        chances = graph[current] * np.where(np.arange(7) == previous, 1 / p, 1 / q)
        seen = counts[previous, current]
        np.testing.assert_allclose(seen / seen.sum(), chances / chances.sum(), atol=0.025)


def test_embeddings_separate_communities_and_leave_isolated_nodes_at_zero():
    weights = np.pad(np.kron(np.eye(2), np.ones((5, 5))), [(1, 0), (0, 0)])
    walks = bipartite_walks(np.random.default_rng(0), weights, 40, 20)
    vectors = skip_gram(walks, 21, 8, 2, 2, seed=0)
    assert not vectors[0].any()
    distances = np.linalg.norm(vectors[1:11] - vectors[1], axis=1)
    assert distances[:5].max() < distances[5:].min()
    np.testing.assert_array_equal(vectors, skip_gram(walks, 21, 8, 2, 2, seed=0))
