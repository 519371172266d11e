"""Each fast network against the plain layers that it stands for."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from flax.traverse_util import flatten_dict

import mda_jax
from mda_jax.nn.attention_cnn import AttentionCnn
from mda_jax.nn.cnnmda import Cnnmda, CnnmdaTower, pair_profiles
from mda_jax.nn.dmfvae import DmfvaeClassifier
from mda_jax.nn.tiles import by_column_tiles
from mda_jax.nn.towers import Tower
from mda_jax.nn.vae import Vae, fit_vae
from mda_jax.nn.windows import grid_logits, make_rows, pair_logits

KEY = jax.random.key(0)


def random_params(module, *example):
    rng = np.random.default_rng(0)
    shapes = jax.eval_shape(module.init, KEY, *example)
    return jax.tree.map(lambda leaf: 0.4 * rng.normal(size=leaf.shape).astype("f"), shapes)


def assert_same_outputs_and_gradients(fast, plain, params):
    def both(function):
        return jax.jit(lambda p: (function(p), jax.grad(lambda p: jnp.sin(function(p)).sum())(p)))(params)

    with jax.default_matmul_precision("float32"):
        jax.tree.map(lambda a, b: np.testing.assert_allclose(a, b, rtol=2e-3, atol=2e-3), both(fast), both(plain))


def on_each(network, params, pairs):
    return jax.vmap(lambda pair: network.apply(params, pair))(pairs)


def all_pairs(top, bottom):
    return np.stack([np.repeat(top, len(bottom), axis=0), np.tile(bottom, (len(top), 1))], axis=1)


@pytest.mark.parametrize("settings", [{}, {"layers": 2, "kernel_width": 3}, {"attention": False, "pool_width": 3}])
def test_factored_classifier_equals_the_plain_layers(settings):
    rng = np.random.default_rng(1)
    mirnas, diseases = rng.normal(size=(5, 21)).astype("f"), rng.normal(size=(4, 21)).astype("f")
    network, plain = (kind(filters=6, dense_size=7, **settings) for kind in (AttentionCnn, DmfvaeClassifier))
    assert_same_outputs_and_gradients(
        lambda params: network.apply(params, mirnas, diseases).ravel(),
        lambda params: on_each(plain, params, all_pairs(mirnas, diseases)),
        random_params(network, mirnas, diseases),
    )


def test_scoring_in_tiles_equals_the_training_pass():
    rng = np.random.default_rng(1)
    mirnas, diseases = rng.normal(size=(150, 12)).astype("f"), rng.normal(size=(131, 12)).astype("f")
    network = AttentionCnn(filters=4, dropout=0)
    params, apply = random_params(network, mirnas, diseases), jax.jit(network.apply)
    np.testing.assert_allclose(apply(params, mirnas, diseases), apply(params, mirnas, diseases, KEY), atol=1e-4)


def test_dropout_is_unbiased():
    features = np.random.default_rng(1).normal(size=(3, 12)).astype("f")
    network = AttentionCnn(filters=4)
    params = random_params(network, features, features)
    noisy = jax.jit(jax.vmap(lambda key: network.apply(params, features, features, key)))(jax.random.split(KEY, 4000))
    assert noisy.std(axis=0).min() > 0.1
    np.testing.assert_allclose(noisy.mean(axis=0), jax.jit(network.apply)(params, features, features), atol=0.15)


class LeftInput:
    def __init__(self, n_mirnas, n_diseases, flip=None, activation="relu"):
        rng = np.random.default_rng(2)
        known = (rng.random((n_mirnas, n_diseases)) < 0.06).astype("f")
        if flip:
            known[flip] = 1 - known[flip]
        # Few values, so that dense windows repeat too.
        mirna, disease = (np.repeat(rng.random((n, n)), 2, axis=0)[:n].astype("f") for n in known.shape)
        top, bottom = np.hstack([mirna, known]), np.hstack([known.T, disease])
        self.rows = jax.device_put(
            (make_rows(top, np.arange(n_mirnas)), make_rows(bottom, n_mirnas + np.arange(n_diseases)))
        )
        self.i, self.j = np.divmod(np.arange(known.size), n_diseases)
        self.pairs = all_pairs(top, bottom)
        self.pairs[np.arange(known.size), 0, n_mirnas + self.j] = self.pairs[np.arange(known.size), 1, self.i] = 0
        self.matrices = known, mirna, disease
        self.tower, self.plain = Tower(n_mirnas + n_diseases, 3, activation), CnnmdaTower(3, activation)
        self.params = random_params(self.tower, jnp.zeros((1, 2, 16)), jnp.zeros(1, int))

    def grid(self):
        return jax.jit(grid_logits, static_argnums=0)(self.tower, self.params, *self.rows)


@pytest.mark.parametrize(("shape", "activation"), [((26, 21), "relu"), ((20, 24), "tanh"), ((3, 2), "leaky_relu")])
def test_windowed_tower_equals_plain_convolutions(shape, activation):
    left = LeftInput(*shape, activation=activation)
    some = np.random.default_rng(0).integers(len(left.i), size=40)
    i, j = jnp.array(left.i[some]), jnp.array(left.j[some])
    assert_same_outputs_and_gradients(
        lambda params: pair_logits(left.tower, params, *left.rows, i, j),
        lambda params: on_each(left.plain, params, left.pairs[some]),
        left.params,
    )
    expected = jax.jit(on_each, static_argnums=0)(left.plain, left.params, left.pairs)
    np.testing.assert_allclose(left.grid().ravel(), expected, rtol=2e-3, atol=2e-3)


@pytest.mark.parametrize("n_distinct", [5, 546])
def test_every_pair_of_a_batch_is_trained_on_however_few_windows_they_share(n_distinct):
    left = LeftInput(26, 21)
    some = np.resize(np.random.default_rng(0).permutation(len(left.i))[:n_distinct], 400)  # Several chunks.
    assert_same_outputs_and_gradients(
        lambda params: pair_logits(left.tower, params, *left.rows, left.i[some], left.j[some]),
        lambda params: on_each(left.plain, params, left.pairs[some]),
        left.params,
    )


@pytest.mark.parametrize("cell", [(0, 0), (25, 20), (11, 7)])
def test_a_pairs_own_cells_cannot_reach_the_left_tower(cell):
    change = np.abs(LeftInput(26, 21).grid() - LeftInput(26, 21, flip=cell).grid())
    assert change[cell] < 1e-5
    assert change[cell[0]].max() > 1e-2 and change[:, cell[1]].max() > 1e-2


def test_vae_learns_and_its_divergence_is_the_closed_form(small):
    vae, profiles = Vae(small.shape[1], 4, (16,)), small.known.astype("f")
    params, losses = jax.jit(lambda x: fit_vae(KEY, vae, x, 200, 32, 1e-2, 1.0))(profiles)
    assert losses[-20:].mean() < 0.7 * losses[0]
    mean, log_variance = map(np.asarray, vae.apply(params, profiles, method=Vae.encode))
    sigma = np.exp(log_variance / 2)
    expected = (np.log(1 / sigma) + (sigma**2 + mean**2) / 2 - 0.5).sum(axis=1)
    np.testing.assert_allclose(vae.apply(params, KEY, profiles)[1], expected, rtol=1e-3, atol=1e-4)


@pytest.mark.parametrize("most", [0, 3, 50])
def test_tiles_cover_every_column_once(most):
    grid = jnp.arange(2 * 3 * 7).reshape(2, 3, 7)
    np.testing.assert_array_equal(by_column_tiles(lambda columns: grid[..., columns], 7, most), grid)


def test_grid_logits_takes_rows_straight_from_make_rows():
    top, bottom = np.random.default_rng(0).random((2, 5, 12), "f")
    params = jax.jit(CnnmdaTower(2).init)(KEY, top[:2])
    expected = on_each(CnnmdaTower(2), params, all_pairs(top, bottom))
    logits = grid_logits(Tower(12, 2), params, make_rows(top), make_rows(bottom))
    np.testing.assert_allclose(logits.ravel(), expected, atol=1e-4)


def test_a_pairs_profiles_are_the_rows_less_its_own_cells():
    left = LeftInput(9, 8, flip=(2, 3))
    profiles = jax.vmap(lambda i, j: pair_profiles(*left.matrices, i, j))(left.i, left.j)
    np.testing.assert_array_equal(profiles, left.pairs)


@pytest.mark.parametrize(
    ("plain", "fast", "example"),
    [
        (DmfvaeClassifier(filters=3), AttentionCnn(filters=3), (np.ones((1, 12)), np.ones((1, 12)))),
        (CnnmdaTower(3), Tower(12, 3), (np.ones((1, 2, 16)), np.zeros(1, int))),
    ],
)
def test_one_key_gives_a_network_and_its_fast_path_the_same_weights(plain, fast, example):
    first, second = (jax.jit(plain.init)(jax.random.key(seed), np.ones((2, 12))) for seed in (0, 1))
    jax.tree.map(np.testing.assert_array_equal, first, jax.jit(fast.init)(KEY, *example))
    assert (first["params"]["dense"]["kernel"] != second["params"]["dense"]["kernel"]).all()


def test_the_key_decides_the_order_in_which_the_vae_meets_its_profiles():
    """Only one profile is not blank, so with no learning the loss stands out at the step that draws it."""
    profiles = np.zeros((16, 8), "f")
    profiles[0] = 1000
    fit = jax.jit(lambda key: fit_vae(key, Vae(8, 2, (4,)), profiles, 16, 1, 1e-12, 1.0)[1])
    assert len({int(np.nan_to_num(abs(fit(jax.random.key(seed))), nan=np.inf).argmax()) for seed in range(6)}) > 1


@pytest.mark.parametrize("name", ["dmfvae", "cnnmda"])
def test_a_fitted_models_weights_fit_the_plain_network(name, small):
    weights = mda_jax.fit(small, name, variant="quick", settings={"predict.backtest": False}).weights()
    if name == "dmfvae":
        plain = jax.eval_shape(DmfvaeClassifier().init, KEY, np.ones((2, 160)))
    else:
        plain = jax.eval_shape(Cnnmda(filters=4).init, KEY, np.ones((2, 78)), np.ones((2, 8)))
    expected = {f"state/params/{key}": leaf.shape for key, leaf in flatten_dict(plain, sep="/").items()}
    assert {key: leaf.shape for key, leaf in weights.items() if key.startswith("state/params")} == expected


def test_a_window_of_two_positions_is_two_windows_of_one():
    tower, windows = Tower(28, 3), np.random.default_rng(0).random((4, 2, 20), "f")
    positions = np.array([0, 2, 5, 6])  # The last has no neighbour.
    params = random_params(tower, windows, positions)
    first, second = (
        tower.apply(params, windows[..., :16], positions),
        tower.apply(params, windows[..., 4:], positions + 1),
    )
    assert second[-1] == 0
    np.testing.assert_allclose(tower.apply(params, windows, positions), first + second, atol=1e-4)
