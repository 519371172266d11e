"""Fusion's host-side work: features of the whole grid, training examples and batches."""

from typing import NamedTuple

import jax
import numpy as np

from mda_jax.data.dataset import Dataset
from mda_jax.data.pooling import pooled
from mda_jax.errors import InputError
from mda_jax.models.contract import Training
from mda_jax.models.fusion.episodes import Planner
from mda_jax.models.fusion.facts import Facts, Kinship
from mda_jax.models.fusion.features import FEATURES, Feature, simple_forecast
from mda_jax.models.fusion.names import Names, describe_names
from mda_jax.models.fusion.settings import FusionSettings
from mda_jax.nn.training import Array
from mda_jax.threads import thread_map

LIST_LENGTH = 16
# Episodes stop once they cover this many cells in all: a larger grid fills the examples with fewer.
_EPISODE_CELLS = 20_000_000
_FEWEST_EPISODES = 2
_AMPLE_PAIRS = 3500  # With fewer, the weight decay grows, or the network would learn noise.
_MEMORY_CELLS = 80_000_000  # Features in the making at one time, by their cells.

Values = dict[str, Array]  # By the name of each feature.


class Examples(NamedTuple):
    features: Values  # Each (examples,), padded to a fixed number, as are the next three.
    labels: Array
    offsets: Array
    weights: Array
    singles: Array  # (steps, batch): examples for the logistic loss.
    lists: Array  # (steps, lists, LIST_LENGTH): a positive, then negatives of the same disease.
    level: Array  # (): scales the simple forecast to the number of positives.
    even_odds: Array  # (): the score of a pair that is as likely as not, under the class balance that was asked for.
    weight_decay: Array  # ()


class Inputs(NamedTuple):
    grid: Values  # Of the pooled data. Each broadcasts to (miRNAs, diseases); a whole grid is in half precision.
    names: Names
    examples: Examples | None = None


class _Sample(NamedTuple):
    """One episode's examples."""

    features: Values
    labels: np.ndarray
    offsets: np.ndarray
    lists: np.ndarray  # One number for the examples of each episode and disease.
    level: np.ndarray  # (1,), like the next.
    is_dated: np.ndarray


class _Task:
    """The pooled data, and what follows from it and the settings."""

    def __init__(self, settings: FusionSettings, data: Dataset, forecast: bool) -> None:
        self.forecast = forecast if settings.objective == "auto" else settings.objective == "forecast"
        self.names, self.data = describe_names(data, self.forecast), pooled(data)
        self.by_periods = self.forecast and self.data.is_dated
        unusable = {
            # Kin are reported together, so they give away hidden pairs and say little of later ones. Only
            # dates can teach the difference.
            "mirbase": self.forecast and not self.by_periods,
            "papers": not data.records.pmid.any(),
            "recency": not self.by_periods,
            "targets": not len(data.annotations.targets.mirna),
        }
        groups = {name for name in settings.feature_groups if not unusable.get(name)}
        self.kinship = Kinship(self.data, groups)
        self.features = [feature for feature in FEATURES if groups.issuperset(feature.groups)]

    def grid(self) -> Values:
        facts = Facts(self.data, self.kinship)

        def compute(feature: Feature) -> np.ndarray | None:
            values = feature.compute(facts)
            return None if values is None else values.astype(np.float32 if 1 in values.shape else np.float16, order="C")

        computed = thread_map(compute, self.features, _MEMORY_CELLS // self.data.known.size)
        return {own.name: values for own, values in zip(self.features, computed, strict=True) if values is not None}


def prepare_scoring(settings: FusionSettings, data: Dataset) -> Inputs:
    """For a model that was fitted to predict."""
    task = _Task(settings, data, forecast=True)
    return Inputs(task.grid(), task.names)


def prepare(settings: FusionSettings, training: Training) -> Inputs:
    task = _Task(settings, training.data, training.forecast)
    hidden_share = settings.forecast_share if task.forecast else settings.hidden_share
    sample = _sample_episodes(settings, training, task, 0 if task.by_periods else hidden_share)
    labels, known = sample.labels, task.data.known
    if labels.all() or not labels.any():
        raise InputError(
            f"{training.data} is too small or too full for fusion to train on. Use a baseline such as knn."
        )

    # Weighting a disease's examples by 1/sqrt(positives) is a middle way between pooled metrics and `map`.
    weights = np.maximum(np.bincount(sample.lists, labels), 1)[sample.lists] ** -0.5
    rng = np.random.default_rng(training.seed)
    singles = rng.integers(len(labels), size=(settings.steps, settings.batch_size))
    lists = _draw_lists(rng, labels, sample.lists, weights, (settings.steps, max(1, settings.batch_size // 8)))
    weights *= len(labels) / weights[labels].sum()
    columns = sample.features, labels, sample.offsets, weights
    padded = jax.tree.map(lambda column: np.resize(column.astype(np.float32), settings.examples), columns)

    balance = np.log((1 - known.mean()) / known.mean()) if training.balanced else 0
    # The less the episodes are like the task, the closer the network is held to the simple forecast. One whose
    # visible reports all have one date teaches nothing of recency.
    like_the_task = task.by_periods and sample.is_dated.all()
    decay = (
        settings.dated_decay if like_the_task else settings.undated_decay if task.forecast else settings.weight_decay
    )
    decay = min(max(decay, settings.weight_decay * (_AMPLE_PAIRS / known.sum()) ** 2), 0.5 / settings.learning_rate)
    scalars = np.array([np.median(sample.level), balance - np.log(hidden_share), decay], np.float32)
    return Inputs(task.grid(), task.names, Examples._make([*padded, singles, lists, *scalars]))


def _sample_episodes(settings: FusionSettings, training: Training, task: _Task, hidden_share: float) -> _Sample:
    planner, shape = Planner(settings, task.data, training.seed, hidden_share), task.data.shape
    count = min(settings.episodes, max(_FEWEST_EPISODES, _EPISODE_CELLS // task.data.known.size))
    allowed = None if training.loss_mask is None else ~training.data.novelty.pooled(~training.loss_mask)

    def sample(index: int) -> _Sample:
        visible, rows, columns, labels, offsets = planner.episode(index, count, allowed)
        facts = Facts(visible, task.kinship)
        grids = ((own.name, own.compute(facts)) for own in task.features)
        values = {name: np.broadcast_to(grid, shape)[rows, columns] for name, grid in grids if grid is not None}
        offsets = offsets + sum(simple_forecast(values))
        level = np.log([max(1, labels.sum()) / max(1e-9, np.exp(offsets)[~labels].sum())])
        return _Sample(values, labels, offsets + level, index * shape[1] + columns, level, np.array([visible.is_dated]))

    samples = thread_map(sample, range(count), _MEMORY_CELLS // task.data.known.size)
    return jax.tree.map(lambda *parts: np.concatenate(parts), *samples)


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
