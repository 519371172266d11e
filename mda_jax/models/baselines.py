"""Simple models that give a comparison its meaning."""

from collections.abc import Callable
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from ml_collections import FrozenConfigDict
from scipy import linalg

from mda_jax.data.dataset import Dataset, require_dates
from mda_jax.errors import InputError
from mda_jax.models.cnnmda import nmf_problem
from mda_jax.models.contract import Model, State, Training, no_fit
from mda_jax.models.lessons import similarities
from mda_jax.nn import nmf as factorisation
from mda_jax.nn.training import Array
from mda_jax.similarity.easnn import neighbour_mean
from mda_jax.similarity.integrated import Similarities
from mda_jax.similarity.profiles import interaction_kernel, nearest_neighbours

_PSEUDOCOUNT = 0.5


class Product(NamedTuple):
    """Scores that are `left @ right`: (miRNAs, k) and (k, diseases)."""

    left: Array
    right: Array


def _product_model(factors: Callable[[Training], tuple[np.ndarray, np.ndarray]]) -> Model:
    def prepare(training: Training) -> Product:
        return Product(*(np.asarray(factor, np.float32) for factor in factors(training)))

    return Model(prepare, no_fit, lambda _, inputs: jnp.matmul(inputs.left, inputs.right, precision="highest"))


def _similarities(training: Training) -> Similarities:
    return training.stages.once("similarities", lambda: similarities(training, training.data.known))


def _counts(pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return pairs.sum(axis=1, keepdims=True) + _PSEUDOCOUNT, pairs.sum(axis=0, keepdims=True) + _PSEUDOCOUNT


def popularity(_: FrozenConfigDict) -> Model:
    """(The miRNA's training pairs + 0.5) x (the disease's + 0.5)."""
    return _product_model(lambda training: _counts(training.labels))


def recent(settings: FrozenConfigDict) -> Model:
    """Popularity of reports, each halved for every `half_life` (a share of all reports) that came later."""

    def factors(training: Training) -> tuple[np.ndarray, np.ndarray]:
        records = training.data.without(~training.labels).records
        require_dates(training.data, "The model 'recent'")
        return _counts(records.grid(training.data.shape, 0.5 ** (records.age / settings.half_life)))

    return _product_model(factors)


def knn(settings: FrozenConfigDict) -> Model:
    """The similarity-weighted votes of the nearest miRNAs, plus those of the nearest diseases."""

    def factors(training: Training) -> tuple[np.ndarray, np.ndarray]:
        mirna, disease = (s * nearest_neighbours(s, settings.neighbours) for s in _similarities(training))
        mirna, disease = (neighbour_mean(s, np.eye(len(s), dtype=np.float32)) for s in (mirna, disease))
        return np.hstack([mirna, training.labels]), np.vstack([training.labels, disease.T])

    return _product_model(factors)


class Walk(NamedTuple):
    transitions: Array  # (nodes, nodes), miRNAs first; column k is where a step from k leads.
    starts: Array  # (nodes, diseases)


def rwr(settings: FrozenConfigDict) -> Model:
    """A random walk with restart from each disease, on both similarity layers and the pairs between them."""

    def prepare(training: Training) -> Walk:
        mirna, disease = (s * nearest_neighbours(s, settings.neighbours) for s in _similarities(training))
        pairs = training.labels.astype(np.float32)
        blocks = [[_unit_columns(block) for block in row] for row in ([mirna.T, pairs], [pairs.T, disease.T])]
        starts = np.eye(sum(pairs.shape), pairs.shape[1], -len(pairs), np.float32)
        return Walk(_unit_columns(np.block(blocks)), starts)

    def score(_: State, walk: Walk) -> jax.Array:
        def step(_: jax.Array, at: jax.Array) -> jax.Array:
            return (1 - settings.restart) * walk.transitions @ at + settings.restart * walk.starts

        return jax.lax.fori_loop(0, settings.steps, step, walk.starts)[: -walk.starts.shape[1]]

    return Model(prepare, no_fit, score)


def _unit_columns(weights: np.ndarray) -> np.ndarray:
    totals = weights.sum(axis=0)
    return weights / np.where(totals > 0, totals, 1)  # 0/0 for a node without edges.


def rls(settings: FrozenConfigDict) -> Model:
    """Kernel ridge regression from each side, summed; a kernel is half similarity, half interaction profile."""

    def smoother(similarity: np.ndarray, profiles: np.ndarray) -> np.ndarray:
        kernel = (similarity + interaction_kernel(profiles)) / 2
        return linalg.solve(kernel + settings.ridge * np.eye(len(kernel), dtype=np.float32), kernel, assume_a="gen")

    def factors(training: Training) -> tuple[np.ndarray, np.ndarray]:
        known = training.data.known
        mirna, disease = map(smoother, _similarities(training), (known, known.T))
        return np.hstack([mirna, training.labels]), np.vstack([training.labels, disease])

    return _product_model(factors)


def nmf(settings: FrozenConfigDict) -> Model:
    """X Y' of CNNMDA's factorisation, without its towers."""

    def prepare(training: Training) -> factorisation.Problem:
        return nmf_problem(settings, training.data.known, _similarities(training))

    def fit(key: jax.Array, problem: factorisation.Problem) -> State:
        start = factorisation.initialise(key, problem, settings.rank)
        return factorisation.converge(start, problem, settings.max_steps, settings.tolerance)[0]._asdict()

    return Model(prepare, fit, lambda state, _: state["x"] @ state["y"].T)


class Given(NamedTuple):
    scores: np.ndarray  # (miRNAs, diseases)


def from_function(name: str, function: Callable[[Dataset], np.ndarray]) -> Model:
    """A user's function from training data to scores (miRNAs, diseases), as a model."""

    def prepare(training: Training) -> Given:
        scores = np.asarray(function(training.data.without(~training.labels)), float)
        if scores.shape != training.data.shape:
            raise InputError(f"{name} returned shape {scores.shape}; miRNAs x diseases is {training.data.shape}.")
        return Given(scores)

    return Model(prepare, no_fit, lambda _, given: given.scores, on_host=True)
