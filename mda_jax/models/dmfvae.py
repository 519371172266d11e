"""DMFVAE: VAE latents and node2vec embeddings of an enhanced matrix, classified by an attention CNN."""

from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from ml_collections import FrozenConfigDict
from scipy.linalg import orthogonal_procrustes

from mda_jax.errors import InputError
from mda_jax.models.contract import Model, State, Training
from mda_jax.models.lessons import UNKNOWN, Lessons, plan_lessons, sampling_chances, similarities
from mda_jax.nn.attention_cnn import AttentionCnn
from mda_jax.nn.node2vec import bipartite_walks, skip_gram
from mda_jax.nn.training import Array, Params, initial_params, train
from mda_jax.nn.vae import Vae, fit_vae
from mda_jax.similarity.easnn import easnn


class Inputs(NamedTuple):
    mirnas: Array  # (views, miRNAs, features); the last view is for scoring.
    diseases: Array  # (views, diseases, features)
    taught_in: Array  # (miRNAs, diseases)
    class_weights: Array  # (2,): of an unknown pair and of a known one.
    tiles: Array  # (steps, 2, tile): each step trains on all pairs of these miRNAs and diseases.
    tile_weights: Array  # (steps, 2, tile)


def build(settings: FrozenConfigDict) -> Model:
    n_features = {"latent": settings.latent_size, "embedding": settings.embedding_size}
    if classifier(settings).positions(n_features.get(settings.features, sum(n_features.values()))) < 1:
        raise InputError("DMFVAE's features are too few for its dmfvae.layers, kernel_width and pool_width.")
    return Model(partial(prepare, settings), partial(fit, settings), partial(score, settings), threshold=0.5)


def classifier(settings: FrozenConfigDict) -> AttentionCnn:
    names = (
        "layers",
        "filters",
        "kernel_width",
        "pool_width",
        "attention",
        "attention_size",
        "dense_size",
        "dropout",
    )
    return AttentionCnn(**{name: settings[name] for name in names})


def prepare(settings: FrozenConfigDict, training: Training) -> Inputs:
    lessons = plan_lessons(training, settings.views)
    blocks = []
    key: tuple[object, ...]
    if settings.features != "embedding":
        key = ("latents", settings.views, settings.latent_size, settings.vae)
        blocks.append(training.stages.once(key, lambda: _latents(settings, training, lessons)))
    if settings.features != "latent":
        key = ("embeddings", settings.views, settings.embedding_size, settings.easnn, settings.node2vec)
        blocks.append(training.stages.once(key, lambda: _embeddings(settings, training, lessons)))
    features = np.concatenate(blocks, axis=-1)
    counts = np.array([np.sum(lessons.taught_in == UNKNOWN), np.sum(lessons.taught_in >= 0)])
    # A view teaches only its share of the known pairs, so each of them stands for several.
    class_weights = np.array([1, lessons.n_views]) / (2 * counts if training.balanced else counts.sum())
    mirnas, diseases = np.split(features, [len(training.data.mirnas)], axis=1)
    return Inputs(
        mirnas,
        diseases,
        lessons.taught_in,
        class_weights.astype(np.float32),
        *_draw_tiles(settings, training),
    )


def _draw_tiles(settings: FrozenConfigDict, training: Training) -> tuple[np.ndarray, np.ndarray]:
    """Entities with many pairs are drawn more often, and weighted down so that the loss stays unbiased."""
    rng, tiles, weights = np.random.default_rng(training.seed), [], []
    for axis in (0, 1):
        chances = sampling_chances(training.labels, axis)
        tiles.append(rng.choice(len(chances), (settings.steps, settings.tile), p=chances))
        weights.append(1 / (settings.tile * chances[tiles[-1]]))
    return np.stack(tiles, axis=1), np.stack(weights, axis=1, dtype=np.float32)


@partial(jax.jit, static_argnames=("vae", "settings"))
def _encode_views(key: jax.Array, vae: Vae, settings: FrozenConfigDict, views: jax.Array) -> jax.Array:
    """Fit on the last view's profiles, and give the posterior means of all: (views, n, latent)."""
    params, _ = fit_vae(
        key, vae, views[-1], settings.steps, settings.batch_size, settings.learning_rate, settings.kl_weight
    )
    return jax.lax.map(lambda view: vae.apply(params, view.astype(jnp.float32), method=Vae.encode)[0], views)


def _latents(settings: FrozenConfigDict, training: Training, lessons: Lessons) -> np.ndarray:
    """(views, miRNAs + diseases, latent), from one VAE on the rows and one on the columns."""
    views, sides = np.stack(lessons.visible), []
    for key, profiles in zip(
        jax.random.split(jax.random.key(training.seed)), (views, views.swapaxes(1, 2)), strict=True
    ):
        vae = Vae(profiles.shape[-1], settings.latent_size, settings.vae.hidden_sizes)
        sides.append(_standardised(np.asarray(_encode_views(key, vae, settings.vae, profiles))))
    return np.concatenate(sides, axis=1)


def _embeddings(settings: FrozenConfigDict, training: Training, lessons: Lessons) -> np.ndarray:
    """(views, miRNAs + diseases, embedding)."""
    walk = settings.node2vec

    def all_walks() -> list[np.ndarray]:
        rng, walks = np.random.default_rng(training.seed), []
        for known in lessons.visible:
            graph = easnn(known, *similarities(training, known, with_sd2=True)) if settings.easnn else known
            walks.append(bipartite_walks(rng, graph.astype(np.float32), walk.walks, walk.length, walk.p, walk.q))
        return walks

    views = [
        skip_gram(walks, sum(training.data.shape), settings.embedding_size, walk.window, walk.epochs, training.seed)
        for walks in training.stages.once(("walks", settings.views, settings.easnn, walk), all_walks)
    ]
    # An embedding is defined only up to a rotation, so each view is turned to face the last.
    aligned = np.stack([view @ orthogonal_procrustes(view, views[-1])[0] for view in views])
    return np.concatenate(
        [_standardised(side) for side in np.split(aligned, [len(training.data.mirnas)], axis=1)], axis=1
    )


def _standardised(views: np.ndarray) -> np.ndarray:
    centred = views - views[-1].mean(axis=0)
    return centred / np.maximum(centred[-1].std(axis=0), 1e-6)  # 0/0 if all entities are alike.


def starting_params(settings: FrozenConfigDict, key: jax.Array, inputs: Inputs) -> Params:
    return initial_params(key, classifier(settings), inputs.mirnas[0, :1], inputs.diseases[0, :1])


def fit(settings: FrozenConfigDict, key: jax.Array, inputs: Inputs) -> State:
    network, n_views = classifier(settings), max(1, len(inputs.mirnas) - 1)

    def loss(params: Params, key: jax.Array, step: jax.Array) -> jax.Array:
        view, (rows, columns) = step % n_views, inputs.tiles[step]
        taught_in = inputs.taught_in[rows[:, None], columns]
        logits = network.apply(params, inputs.mirnas[view, rows], inputs.diseases[view, columns], key)
        weights = jnp.where(
            taught_in == view, inputs.class_weights[1], (taught_in == UNKNOWN) * inputs.class_weights[0]
        )
        losses = weights * optax.sigmoid_binary_cross_entropy(logits, taught_in == view)
        return inputs.tile_weights[step, 0] @ losses @ inputs.tile_weights[step, 1]

    params = starting_params(settings, key, inputs)
    params, losses = train(key, params, loss, settings.steps, settings.learning_rate, settings.weight_decay)
    return {"params": params, "losses": losses}


def score(settings: FrozenConfigDict, state: State, inputs: Inputs) -> jax.Array:
    return jax.nn.sigmoid(classifier(settings).apply(state["params"], inputs.mirnas[-1], inputs.diseases[-1]))
