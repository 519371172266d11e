"""What every kind of split is: a pure function from a data set to one fold."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mda_jax.data.dataset import Dataset


class Request(NamedTuple):
    """Which fold to make."""

    rng: np.random.Generator  # In the same state for every fold of a repeat.
    fold: int
    folds: int
    cut: int
    later: Dataset | None  # The definition's `test_source`, loaded.


@dataclass(frozen=True, eq=False)
class Split:
    """One fold. Models see `train` alone; the masks are (miRNAs, diseases) on its grid."""

    train: Dataset
    positives: np.ndarray  # Held-out known pairs.
    negatives: np.ndarray  # The fold's unknown cells.
    candidates: np.ndarray  # What the ranking view scores.
    whole: Dataset  # Every known pair, for `all_known` features only.


class SplitDefinition(NamedTuple):
    name: str
    make: Callable[[Dataset, Request], Split]
    description: str  # A sentence for the report, which may use the protocol's fields, as in {folds}.
    forecast: bool = False  # It tests on later discoveries, and so has one fold.
    default_cut: Callable[[Dataset], int] | None = None  # For one that takes `protocol.cut`.
    test_source: str = ""  # The public data set that holds its test pairs, if another does.


def trained_names(train: Dataset) -> np.ndarray:
    """(miRNAs, diseases): the unknown pairs whose miRNA and disease each have a training pair."""
    return ~train.known & train.known.any(axis=1, keepdims=True) & train.known.any(axis=0)


def hide(data: Dataset, held_out: np.ndarray, candidates: Callable[[Dataset], np.ndarray] = trained_names) -> Split:
    """The fold that tests the cells in `held_out` (miRNAs, diseases). `candidates` is given its training data."""
    train = data.without(held_out)
    # A paper's sentence on one miRNA often names its others, held-out ones included.
    train = replace(train, records=train.records._replace(sentence=np.full(len(train.records.mirna), "", object)))
    return Split(train, held_out & data.known, held_out & ~data.known, candidates(train), data)


def forecast(train: Dataset, later: np.ndarray, scored: np.ndarray | bool = True) -> Split:
    """The fold that tests the pairs in `later` (miRNAs, diseases) that `train` lacks, among the cells `scored`."""
    unknown = ~train.known & scored
    return Split(train, unknown & later, unknown & ~later, trained_names(train) & scored, train)
