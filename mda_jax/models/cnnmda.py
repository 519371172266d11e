"""CNNMDA: one tower on similarities and associations, one on NMF factors, and their weighted mean."""

import math
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from mda_jax.errors import InputError
from mda_jax.models.contract import Model, ModelDefinition, State, Training
from mda_jax.models.episodes import UNKNOWN, Episodes, episodes_setting, plan_episodes, sampling_chances
from mda_jax.models.factorisation import NmfSettings, nmf_problem
from mda_jax.models.similarities import similarities
from mda_jax.nn import nmf
from mda_jax.nn.layers import ACTIVATIONS
from mda_jax.nn.towers import STRIDE, WINDOW, Tower
from mda_jax.nn.training import MOST_STEPS, MOST_UNITS, Array, Params, train
from mda_jax.nn.windows import Rows, grid_logits, make_rows, pair_logits
from mda_jax.settings import Settings, setting
from mda_jax.similarity.integrated import Similarities

# The left tower's windows a step, as a share of batch size x positions. A batch of HMDD pairs has about
# this many distinct ones; the last pairs of a batch that has more are left out of that step.
WINDOW_SHARE = 0.55
_RUN = 4


@dataclass(frozen=True)
class CnnmdaSettings(Settings):
    nmf: NmfSettings = field(default_factory=NmfSettings)
    filters: int = setting(
        30, "Filters of the first convolution; the second has twice as many.", low=1, high=MOST_UNITS
    )
    left_weight: float = setting(0.4, "The left tower's share of the score.", low=0, high=1, retrains=False)
    # The paper is silent on the rest.
    phenotype_weight: float = setting(0.5, "The phenotypes' share of the disease similarity.", low=0, high=1)
    activation: str = setting("relu", "After each convolution.", choices=ACTIVATIONS)
    steps: int = setting(400, "Training steps.", low=1, high=MOST_STEPS)
    batch_size: int = setting(64, "Pairs in a step.", low=4, high=4096)
    learning_rate: float = setting(5e-3, "AdamW's peak rate.")
    weight_decay: float = setting(3.0, "AdamW's decay.", low=0)
    episodes: int = episodes_setting()


class Inputs(NamedTuple):
    """Entities are in falling order of their number of pairs, which makes more windows alike."""

    left: tuple[Rows, Rows]  # miRNAs over diseases, each with a leading axis of episodes; the last is for scoring.
    right: tuple[Rows, Rows]
    step_episodes: Array  # (steps,): each step's episode.
    batches: Array  # (steps, 2, batch): miRNAs and diseases, a known pair and an unknown one in turn.
    weights: Array  # (steps, batch)
    places: tuple[Array, Array]  # Where each miRNA and each disease stands in the order above.


def build(settings: CnnmdaSettings) -> Model:
    weights = (settings.left_weight, 1 - settings.left_weight)
    functions = partial(prepare, settings), partial(fit, settings), partial(score, settings)
    return Model(*functions, parts=("left tower", "right tower"), weights=weights, threshold=0.5)


def prepare(settings: CnnmdaSettings, training: Training) -> Inputs:
    n_mirnas, n_diseases = training.data.shape
    if n_mirnas + n_diseases < STRIDE:
        raise InputError(f"CNNMDA needs at least {STRIDE} miRNAs and diseases together.")
    episodes = plan_episodes(training, settings.episodes)
    rows, columns = (np.argsort(-training.data.known.sum(axis), kind="stable") for axis in (1, 0))
    key = ("cnnmda", settings.episodes, settings.phenotype_weight)
    similar = training.stages.once(
        (*key, "similarities"),
        lambda: [
            similarities(training, known, phenotype_weight=settings.phenotype_weight) for known in episodes.visible
        ],
    )

    def left_rows(known: np.ndarray, similarity: Similarities) -> tuple[Rows, Rows]:
        known = known[rows][:, columns]
        return (
            make_rows(np.hstack([similarity.mirna[rows][:, rows], known]), np.arange(n_mirnas)),
            make_rows(
                np.hstack([known.T, similarity.disease[columns][:, columns]]),
                n_mirnas + np.arange(n_diseases),
            ),
        )

    def right_rows() -> list[tuple[Rows, Rows]]:
        factors = _factorise(settings.nmf, training.seed, episodes, similar)
        x_scale, y_scale = (float(np.std(factor)) or 1 for factor in factors[-1][:2])
        return [(make_rows(x[rows] / x_scale), make_rows(y[columns] / y_scale)) for x, y, _, _ in factors]

    left = training.stages.once((*key, "left"), lambda: _stacked(list(map(left_rows, episodes.visible, similar))))
    right = training.stages.once((*key, settings.nmf), lambda: _stacked(right_rows()))
    episode_of = episodes.episode_of[rows][:, columns]
    share = 0.5 if training.balanced else np.sum(episode_of >= 0) / np.sum(episode_of >= UNKNOWN)
    batches = _draw_batches(settings, np.random.default_rng(training.seed), episode_of, episodes.n_episodes, share)
    return Inputs(left, right, *batches, (rows.argsort(), columns.argsort()))


def _stacked(rows: list[tuple[Rows, Rows]]) -> tuple[Rows, Rows]:
    return jax.tree.map(lambda *leaves: np.stack(leaves), *rows)


def _factorise(settings: NmfSettings, seed: int, episodes: Episodes, similar: list[Similarities]) -> list[nmf.Factors]:
    """Every episode starts from the last one's solution, so that a factor means the same in all."""

    def solve(start: nmf.Factors | None, episode: int) -> nmf.Factors:
        problem = nmf_problem(settings, episodes.visible[episode], similar[episode])
        start = start or nmf.initialise(jax.random.key(seed), problem, settings.rank)
        return jax.device_get(nmf.converge(start, problem, settings.max_steps, settings.tolerance)[0])

    last = solve(None, -1)
    return [*(solve(last, episode) for episode in range(len(similar) - 1)), last]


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
    steps, half = settings.steps, -(-settings.batch_size // 2)
    step_episodes, known = np.arange(steps) % count, np.empty((2, steps, half), int)
    for episode in range(count):
        by_disease = np.argwhere(episode == episode_of.T)[:, ::-1]
        runs = rng.permutation(-(-len(by_disease) // _RUN))[:, None] * _RUN + np.arange(_RUN)
        order = np.resize(runs[runs < len(by_disease)], (np.sum(step_episodes == episode), half))
        known[:, step_episodes == episode] = np.moveaxis(by_disease[order], -1, 0)

    chances = [sampling_chances(episode_of >= 0, axis) for axis in (0, 1)]
    places = np.divmod(np.arange(half), max(1, math.isqrt(half // 2)))
    i, j = (rng.choice(len(p), (steps, half), p=p)[:, at] for p, at in zip(chances, places, strict=True))
    is_unknown = episode_of == UNKNOWN
    unknown_weights = (1 - positive_share) * is_unknown[i, j] / (chances[0][i] * chances[1][j] * is_unknown.sum())
    batches = np.stack([known, [i, j]], axis=-1).reshape(2, steps, -1).swapaxes(0, 1)
    weights = np.stack([np.full(i.shape, positive_share), unknown_weights], axis=-1).reshape(steps, -1)
    return step_episodes, batches, weights.astype(np.float32)


def _towers(settings: CnnmdaSettings, inputs: Inputs) -> dict[str, Tower]:
    widths = {"left": sum(map(len, inputs.places)), "right": settings.nmf.rank}
    return {side: Tower(width, settings.filters, settings.activation) for side, width in widths.items()}


def _of_tower(params: Params, side: str) -> Params:
    """`params` are those of `nn.cnnmda.Cnnmda`."""
    return {"params": params["params"][side]}


def _in_episode(sides: tuple[Rows, Rows], episode: jax.Array | int) -> tuple[Rows, Rows]:
    return jax.tree.map(lambda leaf: leaf[episode], sides)


def batch_logits(
    settings: CnnmdaSettings, params: Params, inputs: Inputs, step: jax.Array
) -> tuple[jax.Array, jax.Array]:
    """Both towers' log-odds for a step's pairs, (2, batch), and which of the pairs count, (batch,)."""
    i, j = inputs.batches[step]
    logits, fitted = [], []
    for side, tower in _towers(settings, inputs).items():
        pairs = max(2, round(len(i) * WINDOW_SHARE)) if side == "left" else len(i)
        rows = _in_episode(getattr(inputs, side), inputs.step_episodes[step])
        outputs = pair_logits(tower, _of_tower(params, side), *rows, i, j, pairs * tower.positions)
        logits.append(outputs[0])
        fitted.append(outputs[1])
    return jnp.stack(logits), fitted[0]


def starting_params(settings: CnnmdaSettings, key: jax.Array, inputs: Inputs) -> Params:
    blank = jnp.zeros((1, 2, WINDOW)), jnp.zeros(1, int)
    towers = zip(_towers(settings, inputs).items(), jax.random.split(key), strict=True)
    return {"params": {side: tower.init(own_key, *blank)["params"] for (side, tower), own_key in towers}}


def fit(settings: CnnmdaSettings, key: jax.Array, inputs: Inputs) -> State:
    labels = jnp.arange(inputs.batches.shape[-1]) % 2 == 0

    def loss(params: Params, _: jax.Array, step: jax.Array) -> jax.Array:
        logits, counted = batch_logits(settings, params, inputs, step)
        weights = 2 * inputs.weights[step] * counted
        # The towers share no parameter, so the sum trains each on its own cross-entropy.
        return jnp.sum(optax.sigmoid_binary_cross_entropy(logits, labels) * weights) / counted.sum()

    params = starting_params(settings, key, inputs)
    params, losses = train(key, params, loss, settings.steps, settings.learning_rate, settings.weight_decay)
    return {"params": params, "losses": losses}


def score(settings: CnnmdaSettings, state: State, inputs: Inputs) -> jax.Array:
    """Each tower's probabilities, (2, miRNAs, diseases)."""
    logits = [
        grid_logits(tower, _of_tower(state["params"], side), *_in_episode(getattr(inputs, side), -1))
        for side, tower in _towers(settings, inputs).items()
    ]
    return jax.nn.sigmoid(jnp.stack(logits))[:, inputs.places[0]][:, :, inputs.places[1]]


CNNMDA = ModelDefinition(
    "cnnmda",
    build,
    CnnmdaSettings,
    quick={
        "cnnmda.nmf.max_steps": 20,
        "cnnmda.nmf.rank": 8,
        "cnnmda.filters": 4,
        "cnnmda.steps": 20,
        "cnnmda.views": 2,
    },
    paper={"protocol.features": "all_known", "cnnmda.learning_rate": 3e-2, "cnnmda.weight_decay": 0.0},
)
