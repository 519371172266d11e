import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel

import mda_jax
from mda_jax.data.mesh import Descriptor, Mesh
from mda_jax.similarity.easnn import adaptive_neighbours, easnn
from mda_jax.similarity.integrated import integrate, semantic_similarity
from mda_jax.similarity.profiles import functional_similarity, interaction_kernel
from mda_jax.similarity.semantic import sd1, sd2

_PLACES = {"root": ("A",), "left": ("A.1",), "right": ("A.2",), "leaf": ("A.1.1", "A.3"), "other": ("B",)}
TREE = Mesh(Descriptor(name, name, (), numbers) for name, numbers in _PLACES.items())


def test_sd1_by_hand():
    # left = {left: 1, root: .5}; leaf = {leaf: 1, left: .5, root: .5}, by its shorter way up.
    similarity = sd1(["left", "right", "leaf", "other"], TREE)
    np.testing.assert_allclose(similarity[0], [1, 1 / 3, 2.5 / 3.5, 0], rtol=1e-6)


def test_sd2_by_hand():
    root, left, own = -np.log([3 / 4, 2 / 4, 1 / 4])
    expected = [1, 2 * root / (2 * root + left + own), 2 * (root + left) / (2 * root + 2 * left + own), 0]
    np.testing.assert_allclose(sd2(["left", "right", "leaf", "other"], TREE)[0], expected, rtol=1e-6)


def test_sd1_agrees_with_the_published_matrix(samples):
    annotations = mda_jax.load_dataset("hmdd32").annotations
    published, above = np.loadtxt(samples / "hmdd32_semantic_similarity.txt"), np.triu_indices(374, 1)
    ours = sd1(annotations.descriptors, annotations.mesh)
    assert np.corrcoef(ours.ravel(), published.ravel())[0, 1] > 0.99
    assert np.corrcoef(ours[above], published[above])[0, 1] > 0.98


def test_functional_similarity_by_hand():
    diseases = np.array([[1, 0.5, 0.2], [0.5, 1, 0], [0.2, 0, 1]])
    similarity = functional_similarity(np.array([[1, 0, 0], [0, 1, 1], [0, 0, 0]], bool), diseases)
    np.testing.assert_allclose(similarity, [[1, 1.2 / 3, 0], [1.2 / 3, 1, 0], [0, 0, 1]], rtol=1e-6)


def test_interaction_kernel_matches_scikit_learn(small):
    expected = rbf_kernel(small.known.astype(float), gamma=1 / small.known.sum(axis=1).mean())
    np.testing.assert_allclose(interaction_kernel(small.known), expected, rtol=1e-5)


def test_a_disease_outside_mesh_gets_the_interaction_kernel():
    data = mda_jax.from_array([[1, 1, 0], [0, 1, 1]], ["a", "b"], ["Asthma", "Bronchitis", "No such thing"])
    disease = integrate(data.known, semantic_similarity(data.annotations, with_sd2=False)).disease
    np.testing.assert_allclose(disease[2], interaction_kernel(data.known.T)[2])
    assert disease[0, 1] == sd1(data.annotations.descriptors, data.annotations.mesh)[0, 1] > 0


@pytest.mark.parametrize("power", [0.3, 1, 12])
def test_adaptive_neighbours_match_a_plain_loop(power):
    similarity = np.random.default_rng(0).random((23, 23)) ** power
    expected = np.zeros_like(similarity)
    for row, own in enumerate(similarity * (1 - np.eye(23))):
        order = np.argsort(-own)
        s, step = own[order], 23 // 5
        k = next((k for k in range(23 - 3 * step) if s[k] - s[k + step] < s[k + step] - s[k + 3 * step]), 22)
        expected[row, order[: k + 1]] = s[: k + 1]
    np.testing.assert_array_equal(adaptive_neighbours(similarity), expected)


def test_easnn_by_hand():
    mirnas = np.array([[1, 0.6, 0.2], [0.6, 1, 0], [0.2, 0, 1]])
    enhanced = easnn(np.array([[0, 0], [1, 0], [0, 1]]), mirnas, np.array([[1, 0.3], [0.3, 1]]))
    np.testing.assert_allclose(enhanced, [[0.75 / 2, 0.25 / 2], [1, 0.5], [0.5, 1]])
