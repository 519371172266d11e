"""CNNMDA: one tower on similarities and associations, one on NMF factors, and their weighted mean."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from mda_jax.errors import InputError
from mda_jax.models.contract import Model, ModelDefinition, State, Training, Vectors, Weights
from mda_jax.models.episodes import UNKNOWN, episodes_setting, plan_episodes, sampling_chances
from mda_jax.models.factorisation import NmfSettings, nmf_matrices
from mda_jax.models.similarities import similarities
from mda_jax.nn import nmf
from mda_jax.nn.layers import ACTIVATIONS
from mda_jax.nn.towers import STRIDE, Tower
from mda_jax.nn.training import MOST_STEPS, MOST_UNITS, Array, Params, train
from mda_jax.nn.windows import WINDOW, Rows, distinct_rows, grid_logits, make_rows, pair_logits
from mda_jax.settings import Settings, setting
from mda_jax.similarity.integrated import Similarities
from mda_jax.threads import thread_map

_RUN = 4


@dataclass(frozen=True)
class CnnmdaSettings(Settings):
    nmf: NmfSettings = field(default_factory=NmfSettings)
    filters: int = setting(
        30, "Filters of the first convolution; the second has twice as many.", low=1, high=MOST_UNITS
    )
    left_weight: float = setting(0.4, "The left tower's share of the score.", low=0, high=1, retrains=False)
    towers: str = setting("both", "Train both, or only the one that reads the NMF.", choices=("both", "right"))
    # The paper is silent on the rest.
    phenotype_weight: float = setting(0.5, "The phenotypes' share of the disease similarity.", low=0, high=1)
    activation: str = setting("relu", "After each convolution.", choices=ACTIVATIONS)
    steps: int = setting(300, "Training steps.", low=1, high=MOST_STEPS)
    batch_size: int = setting(64, "Pairs in a step.", low=4, high=4096)
    learning_rate: float = setting(5e-3, "AdamW's peak rate.")
    weight_decay: float = setting(3.0, "AdamW's decay.", low=0)
    episodes: int = episodes_setting()


class Inputs(NamedTuple):
    """Entities are in falling order of their number of pairs, which makes more windows alike."""

    # miRNAs over diseases, each with a leading axis of episodes; the last is for scoring. Empty without that tower.
    left: tuple[Rows, ...]
    to_factorise: tuple[Array, ...]  # The five matrices of an `nmf.Problem`, each with that axis too.
    step_episodes: Array  # (steps,): each step's episode.
    batches: Array  # (steps, 2, batch): miRNAs and diseases, a known pair and an unknown one in turn.
    weights: Array  # (steps, batch)
    places: tuple[Array, Array]  # Where each miRNA and each disease stands in the order above.


def build(settings: CnnmdaSettings) -> Model:
    both = {"left tower": settings.left_weight, "right tower": 1 - settings.left_weight}
    shares = both if settings.towers == "both" else {"right tower": 1.0}
    functions = partial(prepare, settings), partial(fit, settings), partial(score, settings)
    return Model(
        *functions,
        tuple(shares),
        tuple(shares.values()),
        threshold=0.5,
        embeddings=embeddings,
        scoring_inputs=scoring_inputs,
    )


def prepare(settings: CnnmdaSettings, training: Training) -> Inputs:
    n_mirnas, n_diseases = training.data.shape
    if n_mirnas + n_diseases < STRIDE:
        raise InputError(f"CNNMDA needs at least {STRIDE} miRNAs and diseases together.")
    episodes = plan_episodes(training, settings.episodes)
    rows, columns = (np.argsort(-training.data.known.sum(axis), kind="stable") for axis in (1, 0))

    def in_order(known: np.ndarray) -> tuple[np.ndarray, Similarities]:
        mirna, disease = similarities(training, known, phenotype_weight=settings.phenotype_weight)
        return known[rows][:, columns], Similarities(mirna[rows][:, rows], disease[columns][:, columns])

    def left_rows(known: np.ndarray, similarity: Similarities) -> tuple[Rows, Rows]:
        return (
            make_rows(np.hstack([similarity.mirna, known]), np.arange(n_mirnas)),
            make_rows(np.hstack([known.T, similarity.disease]), n_mirnas + np.arange(n_diseases)),
        )

    key, once = ("cnnmda", settings.episodes, settings.phenotype_weight), training.stages.once
    ordered = once((*key, "similarities"), lambda: list(thread_map(in_order, episodes.visible)))
    left = once((*key, "left"), lambda: _stacked(left_rows, ordered)) if settings.towers == "both" else ()
    neighbours = settings.nmf.neighbours
    to_factorise = once((*key, neighbours), lambda: _stacked(partial(nmf_matrices, neighbours), ordered))
    episode_of = episodes.episode_of[rows][:, columns]
    share = 0.5 if training.balanced else np.sum(episode_of >= 0) / np.sum(episode_of >= UNKNOWN)
    batches = _draw_batches(settings, np.random.default_rng(training.seed), episode_of, episodes.n_episodes, share)
    return Inputs(left, to_factorise, *batches, (rows.argsort(), columns.argsort()))


def _stacked(function: Callable[..., Any], episodes: list[tuple[np.ndarray, Similarities]]) -> Any:
    return jax.tree.map(lambda *leaves: np.stack(leaves), *thread_map(lambda own: function(*own), episodes))


def _draw_batches(
    settings: CnnmdaSettings,
    rng: np.random.Generator,
    episode_of: np.ndarray,
    count: int,
    positive_share: float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pairs that share an entity share many windows, so known pairs come in runs and unknown ones as a tile.

    Well-connected entities are drawn into the tile more often, and weighted down to match.
    """
    step_episodes, half = np.arange(settings.steps) % count, math.ceil(settings.batch_size / 2)
    known = _known_runs(rng, episode_of, step_episodes, count, half)
    chances = [sampling_chances(episode_of >= 0, axis) for axis in (0, 1)]
    places = np.divmod(np.arange(half), max(1, math.isqrt(half // 2)))
    i, j = (rng.choice(len(p), (settings.steps, half), p=p)[:, at] for p, at in zip(chances, places, strict=True))
    is_unknown = episode_of == UNKNOWN
    unknown_weights = (1 - positive_share) * is_unknown[i, j] / (chances[0][i] * chances[1][j] * is_unknown.sum())

    batches = np.stack([known, [i, j]], axis=-1).reshape(2, settings.steps, -1).swapaxes(0, 1)
    weights = np.stack([np.full(i.shape, positive_share), unknown_weights], axis=-1).reshape(settings.steps, -1)
    return step_episodes, batches, weights.astype(np.float32)


def _known_runs(
    rng: np.random.Generator, episode_of: np.ndarray, step_episodes: np.ndarray, count: int, size: int
) -> np.ndarray:
    """(2, steps, size): each step's known pairs, in shuffled runs that mostly share a disease."""
    known = np.empty((2, len(step_episodes), size), int)
    for episode in range(count):
        by_disease = np.argwhere(episode == episode_of.T)[:, ::-1]
        runs = rng.permutation(math.ceil(len(by_disease) / _RUN))[:, None] * _RUN + np.arange(_RUN)
        order = np.resize(runs[runs < len(by_disease)], (np.sum(step_episodes == episode), size))
        known[:, step_episodes == episode] = np.moveaxis(by_disease[order], -1, 0)
    return known


def _towers(settings: CnnmdaSettings, inputs: Inputs) -> dict[str, Tower]:
    widths = {"left": sum(map(len, inputs.places)), "right": settings.nmf.rank}
    sides = [side for side in widths if settings.towers in (side, "both")]
    return {side: Tower(widths[side], settings.filters, settings.activation) for side in sides}


def _of_tower(params: Params, side: str) -> Params:
    """`params` are those of `nn.cnnmda.Cnnmda`."""
    return {"params": params["params"][side]}


def _in_episode(sides: tuple[Rows, ...], episode: jax.Array | int) -> tuple[Rows, Rows]:
    return jax.tree.map(lambda leaf: leaf[episode], sides)


def factorise(settings: NmfSettings, key: jax.Array, inputs: Inputs) -> tuple[jax.Array, jax.Array]:
    """X (episodes + 1, miRNAs, rank) and Y (episodes + 1, diseases, rank).

    Every episode starts from the solution for all training pairs, so that a factor means the same in all.
    """
    last = len(inputs.to_factorise[0]) - 1

    def problem(episode: jax.Array | int) -> nmf.Problem:
        return settings.problem([jnp.asarray(own)[episode].astype(jnp.float32) for own in inputs.to_factorise])

    def solve(start: nmf.Factors, episode: jax.Array) -> tuple[nmf.Factors, tuple[jax.Array, jax.Array]]:
        factors, _ = nmf.converge(start, problem(episode), settings.max_steps, settings.tolerance)
        return jax.tree.map(partial(jnp.where, episode == last), factors, start), (factors.x, factors.y)

    return jax.lax.scan(solve, nmf.initialise(key, problem(last), settings.rank), jnp.arange(last + 1), reverse=True)[1]


def scaled(factors: jax.Array) -> jax.Array:
    """(episodes, n, rank) as the right tower reads them: with the last episode's spread as their unit."""
    spread = factors[-1].std()
    return factors / jnp.where(spread > 0, spread, 1)


def starting_params(settings: CnnmdaSettings, key: jax.Array, inputs: Inputs) -> Params:
    blank = jnp.zeros((1, 2, WINDOW)), jnp.zeros(1, int)
    towers = zip(_towers(settings, inputs).items(), jax.random.split(key), strict=False)
    return {"params": {side: tower.init(own_key, *blank)["params"] for (side, tower), own_key in towers}}


def fit(settings: CnnmdaSettings, key: jax.Array, inputs: Inputs) -> State:
    nmf_key, towers_key = jax.random.split(key)
    return fit_towers(settings, towers_key, inputs, factorise(settings.nmf, nmf_key, inputs))


def fit_towers(settings: CnnmdaSettings, key: jax.Array, inputs: Inputs, factors: tuple[jax.Array, jax.Array]) -> State:
    labels = jnp.arange(inputs.batches.shape[-1]) % 2 == 0
    rows = {"left": inputs.left, "right": tuple(jax.vmap(distinct_rows)(scaled(own)) for own in factors)}

    def loss(params: Params, _: jax.Array, step: jax.Array) -> jax.Array:
        episode, pairs = inputs.step_episodes[step], inputs.batches[step]
        logits = [
            pair_logits(tower, _of_tower(params, side), *_in_episode(rows[side], episode), *pairs)
            for side, tower in _towers(settings, inputs).items()
        ]
        # The towers share no parameter, so the sum trains each on its own cross-entropy.
        losses = optax.sigmoid_binary_cross_entropy(jnp.stack(logits), labels).sum(axis=0)
        return jnp.mean(2 * inputs.weights[step] * losses)

    params = starting_params(settings, key, inputs)
    params, losses = train(key, params, loss, settings.steps, settings.learning_rate, settings.weight_decay)
    return {"params": params, "losses": losses, "x": factors[0][-1], "y": factors[1][-1]}


def score(settings: CnnmdaSettings, state: State, inputs: Inputs) -> jax.Array:
    """Each tower's probabilities, (towers, miRNAs, diseases)."""
    right = tuple(distinct_rows(scaled(state[name][None])[0]) for name in "xy")
    left = _in_episode(inputs.left, -1) if settings.towers == "both" else ()  # Saved inputs lack an empty field.
    rows = {"left": left, "right": right}
    logits = [
        grid_logits(tower, _of_tower(state["params"], side), *rows[side])
        for side, tower in _towers(settings, inputs).items()
    ]
    return jax.nn.sigmoid(jnp.stack(logits))[:, inputs.places[0]][:, :, inputs.places[1]]


def scoring_inputs(inputs: Inputs) -> dict[str, Any]:
    return {"left": jax.tree.map(lambda leaf: leaf[-1:], inputs.left), "places": inputs.places}


def embeddings(weights: Weights) -> Vectors:
    places = weights["inputs/places/0"], weights["inputs/places/1"]
    return {"factors": (weights["state/x"][places[0]], weights["state/y"][places[1]])}


CNNMDA = ModelDefinition(
    "cnnmda",
    build,
    CnnmdaSettings,
    grid={"left_weight": (0, 0.2, 0.4, 0.6, 0.8, 1)},
    quick={
        "cnnmda.nmf.max_steps": 20,
        "cnnmda.nmf.rank": 8,
        "cnnmda.filters": 4,
        "cnnmda.steps": 20,
        "cnnmda.views": 2,
    },
    paper={
        "protocol.features": "all_known",
        "cnnmda.steps": 400,
        "cnnmda.learning_rate": 3e-2,
        "cnnmda.weight_decay": 0.0,
    },
)
