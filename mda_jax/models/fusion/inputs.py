"""Fusion's host-side work: features of the whole grid, training examples and batches."""

from typing import NamedTuple

import jax
import numpy as np

from mda_jax.data.dataset import Dataset
from mda_jax.errors import InputError
from mda_jax.models.contract import Training
from mda_jax.models.fusion.episodes import Planner
from mda_jax.models.fusion.features import Features, Traits
from mda_jax.models.fusion.kinship import Kinship, disease_kinship, mirna_kinship
from mda_jax.models.fusion.network import PairFeatures
from mda_jax.models.fusion.settings import FusionSettings
from mda_jax.nn.training import Array
from mda_jax.threads import thread_map

LIST_LENGTH = 16
# Episodes stop once they cover this many cells in all: a larger grid fills the examples with fewer.
_EPISODE_CELLS = 20_000_000
_FEWEST_EPISODES = 2
_AMPLE_PAIRS = 3500  # With fewer, the weight decay grows, or the network would learn noise.
_MEMORY_CELLS = 100_000_000  # Episodes in the making at one time, by their cells.


class Grid(NamedTuple):
    """The features of every pair."""

    mirnas: Traits
    diseases: Traits
    mirna_votes: tuple[Array, ...]  # Each (miRNAs, diseases), in half precision.
    disease_votes: tuple[Array, ...]


class Examples(NamedTuple):
    features: PairFeatures  # Padded to a fixed number, as are the next three.
    labels: Array
    offsets: Array
    weights: Array
    singles: Array  # (steps, batch): examples for the logistic loss.
    lists: Array  # (steps, lists, LIST_LENGTH): a positive, then negatives of the same disease.
    shift: Array  # (): added to every score, for the class balance that was asked for.
    weight_decay: Array  # ()


class Inputs(NamedTuple):
    grid: Grid
    examples: Examples | None = None


def _is_forecast(settings: FusionSettings, asked: bool) -> bool:
    return asked if settings.objective == "auto" else settings.objective == "forecast"


def _usable_groups(settings: FusionSettings, data: Dataset, forecast: bool) -> frozenset[str]:
    unusable = {
        # Kin are reported together, so they give away hidden pairs and say little of later ones. Only
        # dates can teach the difference.
        "mirbase": forecast and not data.is_dated,
        "papers": not data.records.pmid.any(),
        "recency": not data.is_dated,
        "targets": not len(data.annotations.targets.mirna),
    }
    return frozenset(name for name in settings.feature_groups if not unusable.get(name))


def _kinship(data: Dataset, feature_groups: frozenset[str]) -> tuple[Kinship, Kinship]:
    return mirna_kinship(data, feature_groups), disease_kinship(data, feature_groups)


def _grid(features: Features) -> Grid:
    mirna_votes, disease_votes = thread_map(
        lambda axis: tuple(vote.astype(np.float16, order="C") for vote in features.votes(axis)), (0, 1)
    )
    return Grid(features.traits(0), features.traits(1), mirna_votes, disease_votes)


def prepare_scoring(settings: FusionSettings, data: Dataset) -> Inputs:
    """For a model that was fitted to predict."""
    feature_groups = _usable_groups(settings, data, _is_forecast(settings, True))
    return Inputs(_grid(Features(data, _kinship(data, feature_groups), feature_groups)))


def prepare(settings: FusionSettings, training: Training) -> Inputs:
    data, forecast = training.data, _is_forecast(settings, training.forecast)
    feature_groups, periods = _usable_groups(settings, data, forecast), forecast and data.is_dated
    kinship = _kinship(data, feature_groups)
    planner = Planner(settings, data, training.seed, periods=periods, forecast=forecast)
    count = min(settings.episodes, max(_FEWEST_EPISODES, _EPISODE_CELLS // data.known.size))

    def examples_of(index: int) -> tuple[PairFeatures, np.ndarray, np.ndarray, np.ndarray]:
        visible, rows, columns, labels, offsets = planner.episode(index, count, training.loss_mask)
        features = Features(visible, kinship, feature_groups)
        traits = (np.hstack([m[rows], d[columns]]) for m, d in zip(features.traits(0), features.traits(1), strict=True))
        votes = ([vote[rows, columns] for vote in features.votes(axis)] for axis in (0, 1))
        blocks = *traits, *(np.array(own, np.float32).reshape(len(own), len(rows)).T for own in votes)
        return PairFeatures(*blocks), labels, offsets, index * data.shape[1] + columns

    episodes = thread_map(examples_of, range(count), _MEMORY_CELLS // data.known.size)
    features, labels, offsets, groups = jax.tree.map(lambda *parts: np.concatenate(parts), *episodes)
    if labels.all() or not labels.any():
        raise InputError(f"{data} is too small or too full for fusion to train on. Use a baseline such as knn.")

    # The network starts at popularity, scaled to the right number of positives.
    popularity = features.degree[:, 0] + features.degree[:, 2]
    level = np.log(labels.sum() / np.exp(popularity + offsets)[~labels].sum())
    # Weighting a disease's examples by 1/sqrt(positives) is a middle way between pooled metrics and `map`.
    weights = np.maximum(np.bincount(groups, labels), 1)[groups] ** -0.5
    rng = np.random.default_rng(training.seed)
    singles = rng.integers(len(labels), size=(settings.steps, settings.batch_size))
    lists = _draw_lists(rng, labels, groups, weights, (settings.steps, max(1, settings.batch_size // 8)))
    weights *= len(labels) / weights[labels].sum()

    def padded(array: np.ndarray) -> np.ndarray:
        return np.pad(
            array.astype(np.float32),
            [(0, settings.examples - len(array))] + [(0, 0)] * (array.ndim - 1),
            "wrap",
        )

    hidden_share = settings.forecast_share if forecast and not periods else settings.hidden_share
    known_share = data.known.mean()
    shift = level - np.log(hidden_share) + (np.log((1 - known_share) / known_share) if training.balanced else 0)
    # The less the episodes are like the task, the closer the network is held to popularity.
    decay = settings.weight_decay if not forecast else settings.dated_decay if periods else settings.undated_decay
    decay = max(decay, settings.weight_decay * (_AMPLE_PAIRS / data.known.sum()) ** 2)
    examples = Examples(
        jax.tree.map(padded, features),
        padded(labels),
        padded(popularity + offsets + level),
        padded(weights),
        singles,
        lists,
        np.float32(shift),
        np.float32(min(decay, 0.5 / settings.learning_rate)),
    )
    return Inputs(_grid(Features(data, kinship, feature_groups)), examples)


def _draw_lists(
    rng: np.random.Generator,
    labels: np.ndarray,
    groups: np.ndarray,
    weights: np.ndarray,
    shape: tuple[int, int],
) -> np.ndarray:
    """`groups` (examples,) is sorted. A drawn example that is another positive is left out by the loss."""
    positives = np.flatnonzero(labels)
    heads = rng.choice(positives, (*shape, 1), p=weights[positives] / weights[positives].sum())
    first, end = (
        np.searchsorted(groups, groups[heads], "left"),
        np.searchsorted(groups, groups[heads], "right"),
    )
    return np.concatenate([heads, rng.integers(first, end, (*shape, LIST_LENGTH - 1))], axis=-1)
