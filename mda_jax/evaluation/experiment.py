"""An experiment: models, a data set and a protocol, checked before any work is done."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from mda_jax.data.dataset import Dataset
from mda_jax.errors import InputError
from mda_jax.evaluation.leaks import refuse_label_made, require_independence
from mda_jax.evaluation.protocol import CNNMDA_DISEASES, FoldId, Protocol
from mda_jax.evaluation.splits.contract import Split
from mda_jax.grids import Point
from mda_jax.models.baselines.popularity import POPULARITY
from mda_jax.models.contract import ConfiguredModel, Stages, Training
from mda_jax.readers.loading import load
from mda_jax.readers.settings import DataSettings

_log = logging.getLogger(__name__)


class Candidate(NamedTuple):
    """A model at one point of a tuning grid."""

    model: ConfiguredModel
    point: Point


@dataclass(frozen=True, eq=False)
class Experiment:
    """One point of a sweep, or the whole of an evaluation."""

    data: Dataset
    models: tuple[ConfiguredModel, ...]
    protocol: Protocol
    seed: int
    later: Dataset | None = None  # The test pairs, if the split takes them from another data set.
    choices: Mapping[str, Mapping[FoldId, Candidate]] = field(default_factory=dict)  # Of each tuned model.

    @classmethod
    def checked(cls, data: Dataset, models: Sequence[ConfiguredModel], protocol: Protocol, seed: int) -> Self:
        """Add popularity, settle an automatic cut, and raise now for what would fail in the middle of the run."""
        if POPULARITY.name not in [model.name for model in models]:
            models = [*models, POPULARITY.configure()]
        for model in models:
            model.build()
            model.check_data(data)
        if not protocol.leaks:
            refuse_label_made(data)
            require_independence(data, "The evaluation")
        definition = protocol.definition
        if definition.default_cut and not protocol.cut:
            protocol = replace(protocol, cut=definition.default_cut(data))
        later = load(DataSettings(source=definition.test_source)) if definition.test_source else None
        experiment = cls(data, tuple(models), protocol, seed, later)
        found = experiment.named_columns(experiment.split(FoldId()).train)
        if len(found) < len(set(protocol.diseases)):
            _log.info(
                "The data has %d of the paper's %d diseases; only those get results of their own.",
                len(found),
                len(protocol.diseases),
            )
        return experiment

    @property
    def input_hashes(self) -> dict[str, str]:
        return self.data.account.hashes | (self.later.account.hashes if self.later else {})

    def split(self, which: FoldId) -> Split:
        return self.protocol.make_split(self.data, self.seed, which, self.later)

    def in_fold(self, model: ConfiguredModel, which: FoldId) -> ConfiguredModel:
        """The model with the settings that the fold chose, if it was tuned."""
        return self.choices[model.name][which].model if model.name in self.choices else model

    def named_columns(self, train: Dataset) -> dict[str, int]:
        """The column of each of `protocol.diseases`; of several, the one with most pairs."""
        counts, columns = train.known.sum(axis=0), {}
        for name in self.protocol.diseases:
            if fitting := train.disease_identity.columns_named(name):
                columns[name] = fitting[np.argmax(counts[fitting])]
            elif self.protocol.diseases != CNNMDA_DISEASES:  # The paper's list is a default, which data may lack.
                raise InputError(
                    f"protocol.diseases names {name!r}, which is not in {train.release}. "
                    "Name others, separated by ';', or none with --config.protocol.diseases=''."
                )
        return columns


def make_training(split: Split, protocol: Protocol, seed: int, stages: Stages) -> Training:
    """What a model is told of a fold."""
    balanced, forecast = protocol.negatives == "balanced", protocol.definition.forecast
    if protocol.leaks:
        return Training(split.whole, seed, balanced, forecast, ~(split.positives | split.negatives), stages)
    return Training(split.train, seed, balanced, forecast, None, stages)
