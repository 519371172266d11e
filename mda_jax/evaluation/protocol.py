"""The settings under `protocol`, and the folds that they describe."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mda_jax.data.dataset import Dataset
from mda_jax.data.time import cut_in_words
from mda_jax.errors import InputError
from mda_jax.evaluation.splits.contract import Request, Split, SplitDefinition
from mda_jax.evaluation.splits.registry import SPLITS
from mda_jax.settings import Settings, setting

_MOST_FOLDS = 10_000
ONLY_REPRODUCES = "protocol.features=all_known only reproduces cross-validated figures. Use train_only."
CNNMDA_DISEASES = (
    "Breast Neoplasms",
    "Carcinoma, Hepatocellular",
    "Carcinoma, Renal Cell",
    "Carcinoma, Squamous Cell",
    "Colorectal Neoplasms",
    "Glioblastoma",
    "Heart Failure",
    "Leukemia, Myeloid, Acute",
    "Lung Neoplasms",
    "Melanoma",
    "Ovarian Neoplasms",
    "Pancreatic Neoplasms",
    "Prostatic Neoplasms",
    "Stomach Neoplasms",
    "Urinary Bladder Neoplasms",
)


class FoldId(NamedTuple):
    repeat: int = 0
    fold: int = 0


@dataclass(frozen=True)
class Protocol(Settings):
    split: str = setting("pairs", "What is held out.", choices=SPLITS)
    features: str = setting(
        "train_only", "all_known lets features see held-out pairs, as papers do.", choices=("train_only", "all_known")
    )
    negatives: str = setting("balanced", "How unknown pairs are weighted in training.", choices=("balanced", "all"))
    folds: int = setting(5, "Folds of a cross-validation.", low=2, high=1000)
    repeats: int = setting(1, "How often the whole is done, with other folds and seeds.", low=1, high=1000)
    cut: int = setting(0, "The last year or PMID to train on; 0 holds out the latest fifth.", low=0, high=10**8)
    inner: bool = setting(False, "Evaluate inside the first fold's training pairs.")
    diseases: tuple[str, ...] = setting((), "Diseases that get results of their own.", separator=";")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.leaks and self.definition.forecast:
            raise InputError(ONLY_REPRODUCES)
        if self.repeats * self.folds > _MOST_FOLDS:
            raise InputError(f"protocol.repeats x protocol.folds may be {_MOST_FOLDS:,} at most.")
        if self.inner and self.definition.test_source:
            raise InputError(f"The {self.split} split has no inner split. Choose settings on protocol.split=time.")

    @property
    def definition(self) -> SplitDefinition:
        return SPLITS[self.split]

    @property
    def leaks(self) -> bool:
        return self.features == "all_known"

    @property
    def fold_ids(self) -> list[FoldId]:
        folds = 1 if self.definition.forecast else self.folds
        return [FoldId(repeat, fold) for repeat in range(self.repeats) for fold in range(folds)]

    @property
    def in_words(self) -> str:
        return self.definition.description.format(**self.to_dict(), cut_in_words=cut_in_words(self.cut))

    def make_split(self, data: Dataset, seed: int, which: FoldId, later: Dataset | None = None) -> Split:
        """With `inner`, the training pairs of the first fold are split again in the same way."""
        cut = self.cut
        if self.inner:
            outer = self._checked(data, Request(np.random.default_rng([seed, 0, 0]), 0, self.folds, cut, later))
            # Names that lost every pair to the outer fold would pass for names that have none.
            kept = (outer.train.known.any(axis) == outer.whole.known.any(axis) for axis in (1, 0))
            data, cut = outer.train.subset(*kept), 0
        rng = np.random.default_rng([seed, which.repeat, int(self.inner)])
        return self._checked(data, Request(rng, which.fold, self.folds, cut, later))

    def _checked(self, data: Dataset, request: Request) -> Split:
        split = self.definition.make(data, request)
        ranked = split.positives[split.candidates]
        if ranked.all() or not ranked.any() or not split.negatives.any():
            raise InputError(
                f"{data} is too small, too sparse or too full for the {self.split} split: fold {request.fold + 1} "
                "needs a held-out pair and an unknown one among names that have training pairs. "
                "Add data, or change the protocol."
            )
        return split
