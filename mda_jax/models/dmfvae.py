"""DMFVAE: VAE latents and node2vec embeddings of an enhanced matrix, classified by an attention CNN."""

from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from scipy.linalg import orthogonal_procrustes

from mda_jax import compilation
from mda_jax.errors import InputError
from mda_jax.models.contract import Model, ModelDefinition, State, Training, Vectors, Weights
from mda_jax.models.episodes import UNKNOWN, Episodes, episodes_setting, plan_episodes, sampling_chances, visible_pairs
from mda_jax.models.similarities import similarities
from mda_jax.nn.attention_cnn import AttentionCnn
from mda_jax.nn.node2vec import bipartite_walks, skip_gram
from mda_jax.nn.training import MOST_BATCH, MOST_STEPS, MOST_UNITS, Array, Params, train
from mda_jax.nn.vae import Vae, fit_vae
from mda_jax.settings import Settings, setting
from mda_jax.similarity.easnn import easnn
from mda_jax.threads import thread_map


@dataclass(frozen=True)
class VaeSettings(Settings):
    """The paper is silent on all of these."""

    hidden_sizes: tuple[int, ...] = setting((256,), "Units in each layer of the encoder.", low=1, high=MOST_UNITS)
    steps: int = setting(120, "Training steps.", low=1, high=MOST_STEPS)
    batch_size: int = setting(128, "Profiles in a step.", low=1, high=MOST_BATCH)
    learning_rate: float = setting(8e-3, "Adam's peak rate.")
    kl_weight: float = setting(0.02, "The weight of the KL divergence.", low=0)


@dataclass(frozen=True)
class Node2vecSettings(Settings):
    """The paper is silent on all of these."""

    p: float = setting(1.0, "A step back is weighted by 1 / p.")
    q: float = setting(1.0, "A step away is weighted by 1 / q.")
    walks: int = setting(12, "Walks from each node.", low=1, high=10_000)
    length: int = setting(10, "Nodes in a walk.", low=2, high=10_000)
    window: int = setting(1, "The skip-gram's context on each side.", low=1, high=10_000)
    epochs: int = setting(1, "The skip-gram's passes over the walks.", low=1, high=1000)


@dataclass(frozen=True)
class DmfvaeSettings(Settings):
    easnn: bool = setting(True, "Enhance the matrix by nearest neighbours before the walks.")
    features: str = setting("both", "What the classifier reads.", choices=("both", "latent", "embedding"))
    latent_size: int = setting(128, "The size of the VAEs' latents.", low=1, high=MOST_UNITS)
    embedding_size: int = setting(32, "The size of the node2vec vectors.", low=1, high=MOST_UNITS)
    vae: VaeSettings = field(default_factory=VaeSettings)
    node2vec: Node2vecSettings = field(default_factory=Node2vecSettings)
    layers: int = setting(1, "Convolutions.", low=1, high=32)
    filters: int = setting(32, "Filters in each.", low=1, high=MOST_UNITS)
    kernel_width: int = setting(2, "The width of a filter.", low=1)
    pool_width: int = setting(2, "The width of the max-pooling.", low=1)
    attention: bool = setting(True, "Use channel attention.")
    dense_size: int = setting(32, "Units in the dense layer.", low=1, high=MOST_UNITS)
    dropout: float = setting(0.5, "The share of them dropped in training.", low=0, high=0.99)
    # The paper is silent on the rest.
    attention_size: int = setting(8, "Units inside the attention.", low=1, high=MOST_UNITS)
    steps: int = setting(225, "The classifier's training steps.", low=1, high=MOST_STEPS)
    tile: int = setting(128, "A step trains on all pairs of this many miRNAs and diseases.", low=1, high=2048)
    learning_rate: float = setting(5e-2, "AdamW's peak rate.")
    weight_decay: float = setting(0.0, "AdamW's decay.", low=0)
    episodes: int = episodes_setting()

    @property
    def sizes(self) -> dict[str, int]:
        """Of each kind of feature, in the classifier's order."""
        sizes = {"latent": self.latent_size, "embedding": self.embedding_size}
        return {kind: size for kind, size in sizes.items() if self.features in (kind, "both")}

    @property
    def n_features(self) -> int:
        return sum(self.sizes.values())


class Inputs(NamedTuple):
    # The features that `prepare` makes, (episodes + 1, n, features). The last entry is for scoring.
    mirnas: Array
    diseases: Array
    episode_of: Array  # (miRNAs, diseases)
    class_weights: Array  # (2,): of an unknown pair and of a known one.
    tiles: Array  # (steps, 2, tile): each step trains on all pairs of these miRNAs and diseases.
    tile_weights: Array  # (steps, 2, tile)


def build(settings: DmfvaeSettings) -> Model:
    if classifier(settings).positions(settings.n_features) < 1:
        raise InputError("DMFVAE's features are too few for its dmfvae.layers, kernel_width and pool_width.")
    functions = partial(prepare, settings), partial(fit, settings), partial(score, settings)
    return Model(*functions, threshold=0.5, embeddings=partial(embeddings, settings), scoring_inputs=lambda _: ())


def classifier(settings: DmfvaeSettings) -> AttentionCnn:
    return AttentionCnn(
        settings.layers,
        settings.filters,
        settings.kernel_width,
        settings.pool_width,
        settings.attention,
        settings.attention_size,
        settings.dense_size,
        settings.dropout,
    )


def prepare(settings: DmfvaeSettings, training: Training) -> Inputs:
    episodes = plan_episodes(training, settings.episodes)
    blocks = [np.zeros((len(episodes.visible), sum(training.data.shape), 0), np.float32)]
    key: tuple[object, ...]
    if "latent" in settings.sizes and training.loss_mask is not None:
        # VAEs of all known pairs serve every fold, so they are trained once here instead of in each `fit`.
        key = ("latents", settings.latent_size, settings.vae)
        encode, known = compilation.jit(partial(latents, settings)), training.data.known[None]
        blocks.append(training.stages.once(key, lambda: np.hstack(encode(jax.random.key(training.seed), known))))
    if "embedding" in settings.sizes:
        key = ("embeddings", settings.episodes, settings.embedding_size, settings.easnn, settings.node2vec)
        blocks.append(training.stages.once(key, lambda: _node2vec(settings, training, episodes)))
    features = np.concatenate(blocks, axis=-1)
    counts = np.array([np.sum(episodes.episode_of == UNKNOWN), np.sum(episodes.episode_of >= 0)])
    # An episode has only its share of the known pairs, so each of them stands for several.
    class_weights = np.array([1, episodes.n_episodes]) / (2 * counts if training.balanced else counts.sum())
    mirnas, diseases = np.split(features, [len(training.data.mirnas)], axis=1)
    return Inputs(
        mirnas,
        diseases,
        episodes.episode_of,
        class_weights.astype(np.float32),
        *_draw_tiles(settings, training),
    )


def _draw_tiles(settings: DmfvaeSettings, training: Training) -> tuple[np.ndarray, np.ndarray]:
    """Entities with many pairs are drawn more often, and weighted down so that the loss stays unbiased."""
    rng, tiles, weights = np.random.default_rng(training.seed), [], []
    for axis in (0, 1):
        chances = sampling_chances(training.labels, axis)
        tiles.append(rng.choice(len(chances), (settings.steps, settings.tile), p=chances))
        weights.append(1 / (settings.tile * chances[tiles[-1]]))
    return np.stack(tiles, axis=1), np.stack(weights, axis=1, dtype=np.float32)


def latents(settings: DmfvaeSettings, key: jax.Array, visible: jax.Array) -> list[jax.Array]:
    """(episodes + 1, miRNAs, diseases) -> (episodes + 1, n, latent) for each side.

    One VAE is fitted on the last matrix's rows and one on its columns. A latent is a posterior mean.
    """
    own, sides = settings.vae, []
    for side_key, stack in zip(jax.random.split(key), (visible, visible.swapaxes(1, 2)), strict=True):
        vae = Vae(stack.shape[-1], settings.latent_size, own.hidden_sizes)
        params, _ = fit_vae(side_key, vae, stack[-1], own.steps, own.batch_size, own.learning_rate, own.kl_weight)
        encode = partial(vae.apply, params, method=Vae.encode)
        sides.append(_standardised(jax.lax.map(encode, stack)[0]))
    return sides


def _node2vec(settings: DmfvaeSettings, training: Training, episodes: Episodes) -> np.ndarray:
    """(episodes + 1, miRNAs + diseases, embedding)."""
    walk = settings.node2vec

    def walks_of(episode: int) -> np.ndarray:
        known, rng = episodes.visible[episode], np.random.default_rng([training.seed, episode])
        graph = easnn(known, *similarities(training, known, with_sd2=True)) if settings.easnn else known
        return bipartite_walks(rng, graph.astype(np.float32), walk.walks, walk.length, walk.p, walk.q)

    # Each starts afresh: any other episode's vectors have seen the pairs that this one hides.
    def embed(episode: int) -> np.ndarray:
        key = ("walks", settings.episodes, settings.easnn, walk, episode)
        walks, n_nodes = training.stages.once(key, lambda: walks_of(episode)), sum(training.data.shape)
        return skip_gram(walks, n_nodes, settings.embedding_size, walk.window, walk.epochs, training.seed)

    stack = list(thread_map(embed, range(len(episodes.visible))))
    # An embedding is defined only up to a rotation, so each is turned to face the last.
    aligned = np.stack([vectors @ orthogonal_procrustes(vectors, stack[-1])[0] for vectors in stack])
    return np.concatenate(
        [_standardised(side) for side in np.split(aligned, [len(training.data.mirnas)], axis=1)], axis=1
    )


def _standardised(stack: Array) -> Array:
    centred = stack - stack[-1].mean(axis=0)
    return centred / centred[-1].std(axis=0).clip(min=1e-6)  # 0/0 if all entities are alike.


def starting_params(settings: DmfvaeSettings, key: jax.Array, inputs: Inputs) -> Params:
    return classifier(settings).init(key, inputs.mirnas[0, :1], inputs.diseases[0, :1])


def damp_common_mode(kernel: jax.Array, filters: int) -> jax.Array:
    """The dense kernel (2 x filters x positions, hidden) that the optimiser's parameter stands for.

    After a ReLU all positions share a large mean. Unless the weights' response to it is scaled down,
    it takes thousands of steps to learn anything but popularity. Every kernel can still be reached.
    """
    by_position = kernel.reshape(2 * filters, -1, kernel.shape[-1])
    return (by_position - 0.95 * by_position.mean(axis=1, keepdims=True)).reshape(kernel.shape)


def with_latents(settings: DmfvaeSettings, key: jax.Array, inputs: Inputs) -> Inputs:
    """The inputs with all their features."""
    if inputs.mirnas.shape[-1] == settings.n_features:
        return inputs
    visible = jnp.stack(visible_pairs(inputs.episode_of, len(inputs.mirnas) - 1))
    mirnas, diseases = latents(settings, key, visible)
    return inputs._replace(mirnas=jnp.dstack([mirnas, inputs.mirnas]), diseases=jnp.dstack([diseases, inputs.diseases]))


def fit(settings: DmfvaeSettings, key: jax.Array, inputs: Inputs) -> State:
    vae_key, classifier_key = jax.random.split(key)
    return fit_classifier(settings, classifier_key, with_latents(settings, vae_key, inputs))


def fit_classifier(settings: DmfvaeSettings, key: jax.Array, inputs: Inputs) -> State:
    network, count = classifier(settings), max(1, len(inputs.mirnas) - 1)

    def damped(params: Params) -> Params:
        layers = params["params"]
        dense = layers["dense"] | {"kernel": damp_common_mode(layers["dense"]["kernel"], settings.filters)}
        return {"params": layers | {"dense": dense}}

    def loss(params: Params, key: jax.Array, step: jax.Array) -> jax.Array:
        episode, (rows, columns) = step % count, inputs.tiles[step]
        episode_of = inputs.episode_of[rows[:, None], columns]
        logits = network.apply(damped(params), inputs.mirnas[episode, rows], inputs.diseases[episode, columns], key)
        labels = episode_of == episode
        weights = jnp.where(labels, inputs.class_weights[1], (episode_of == UNKNOWN) * inputs.class_weights[0])
        losses = weights * optax.sigmoid_binary_cross_entropy(logits, labels)
        return inputs.tile_weights[step, 0] @ losses @ inputs.tile_weights[step, 1]

    params = starting_params(settings, key, inputs)
    params, losses = train(key, params, loss, settings.steps, settings.learning_rate, settings.weight_decay)
    return {"params": damped(params), "losses": losses, "mirnas": inputs.mirnas[-1], "diseases": inputs.diseases[-1]}


def score(settings: DmfvaeSettings, state: State, inputs: Inputs) -> jax.Array:
    return jax.nn.sigmoid(classifier(settings).apply(state["params"], state["mirnas"], state["diseases"]))


def embeddings(settings: DmfvaeSettings, weights: Weights) -> Vectors:
    starts = np.cumsum(list(settings.sizes.values()))[:-1]
    sides = (np.split(weights[f"state/{side}"], starts, axis=1) for side in ("mirnas", "diseases"))
    kinds = ["node2vec" if kind == "embedding" else kind for kind in settings.sizes]
    return dict(zip(kinds, zip(*sides, strict=True), strict=True))


DMFVAE = ModelDefinition(
    "dmfvae",
    build,
    DmfvaeSettings,
    grid={"features": ("both", "latent")},
    quick={
        "dmfvae.vae.steps": 20,
        "dmfvae.node2vec.walks": 2,
        "dmfvae.steps": 30,
        "dmfvae.tile": 96,
        "dmfvae.views": 2,
    },
    # Features that have seen the test pairs pay the more, the longer they are trained.
    paper={
        "protocol.features": "all_known",
        "protocol.repeats": 10,
        "dmfvae.vae.steps": 3000,
        "dmfvae.vae.learning_rate": 3e-3,
        "dmfvae.vae.kl_weight": 0.5,
        "dmfvae.node2vec.walks": 40,
        "dmfvae.node2vec.length": 20,
        "dmfvae.node2vec.epochs": 2,
        "dmfvae.steps": 1000,
        "dmfvae.tile": 96,
    },
)
