"""A model trained on all known pairs, with what is needed to explain its scores."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mda_jax.analysis import migrations
from mda_jax.analysis.evidence import Evidence
from mda_jax.data.dataset import Dataset
from mda_jax.data.storage import pack, unpack
from mda_jax.errors import InputError
from mda_jax.files import write_arrays, write_json
from mda_jax.runs import Run

BANDS = (1, 6, 21, 101)  # The fewest known miRNAs of the diseases in each.


def band_of(n_known: int | np.ndarray) -> np.ndarray:
    """The place in `BANDS` of a disease with that many known miRNAs; -1 for none."""
    return np.searchsorted(BANDS, n_known, "right") - 1


class Hits(NamedTuple):
    """Of a top 20 in each order, how many were reported later: the mean over some diseases."""

    diseases: int
    score: float
    specificity: float
    popularity: float
    chance: float


class TrackRecord(NamedTuple):
    """How the lists of a model trained up to `cut` fared in the next `years`."""

    cut: int
    years: float
    overall: Hits
    by_band: list[Hits]

    @classmethod
    def from_json(cls, cut: int, years: float, overall: list[Any], by_band: list[list[Any]]) -> TrackRecord:
        return cls(cut, years, Hits(*overall), [Hits(*own) for own in by_band])


@dataclass(frozen=True, eq=False, repr=False)
class Prediction:
    data: Dataset
    model: str
    settings: dict[str, Any]
    scores: np.ndarray  # (miRNAs, diseases). They order candidates; they are not probabilities.
    contributions: dict[str, np.ndarray]  # By name, each (miRNAs, diseases); they add up to the scores.
    fame: np.ndarray  # (miRNAs,): the mean standardised score over all diseases.
    mirna_relatedness: np.ndarray  # (miRNAs, miRNAs), for choosing the known pairs to cite.
    disease_relatedness: np.ndarray  # (diseases, diseases)
    weights: Callable[[], dict[str, np.ndarray]]  # The fitted model, read only when it is needed.
    evidence: tuple[Evidence, ...] = ()
    track_record: TrackRecord | None = None
    # (miRNAs, diseases): of being reported within about two years; NaN unless a pair is new. None without dates.
    chances: np.ndarray | None = None
    unstudied_chances: np.ndarray | None = None  # (miRNAs,): by place in the list of a disease outside the data.
    versions: dict[str, str] | None = None  # Of the packages that made a saved run.

    def __repr__(self) -> str:
        return f"Prediction by {self.model} on {self.data}"

    @property
    def literature(self) -> list[str]:
        """The databases of published findings that candidates were checked against."""
        return [source.name for source in self.evidence if source.is_literature]

    def with_evidence(self, *more: Evidence) -> Prediction:
        return replace(self, evidence=(*self.evidence, *more))

    def rescore(self) -> np.ndarray:
        """The scores (miRNAs, diseases), computed again from the fitted model."""
        from mda_jax.models.registry import rebuild  # These import JAX, which a shortlist does without.
        from mda_jax.models.weights import output_from

        if not self.weights():
            raise InputError(f"{self.model} is a function, which a prediction does not keep. Call it on `data`.")
        model = rebuild(self.model, self.settings)
        return model.total(output_from(model, self.weights(), self.data))

    def write(self, folder: Path) -> None:
        names, arrays = pack(self.data)
        grid = {"mirnas": self.data.mirnas, "diseases": self.data.diseases, "known": self.data.known}
        chances = {} if self.chances is None else {"chances": self.chances, "unstudied_chances": self.unstudied_chances}
        write_arrays(folder / "scores.npz", {"scores": self.scores, **grid, **chances})
        write_json(folder / "dataset.json", names, indent=None)
        write_arrays(folder / "dataset.npz", arrays)
        write_arrays(folder / "model.npz", self.weights())
        related = {
            "mirna_relatedness": self.mirna_relatedness,
            "disease_relatedness": self.disease_relatedness,
        }
        parts = {f"contribution.{name}": part for name, part in self.contributions.items()}
        write_arrays(folder / "reasons.npz", {"fame": self.fame, **related, **parts})
        record = self.track_record and self.track_record._asdict()
        described = {
            "model": self.model,
            "settings": self.settings,
            "track_record": record,
        }
        write_json(
            folder / "prediction.json",
            described | {"evidence": list(map(asdict, self.evidence))},
            indent=None,
        )


def load_run(path: str | os.PathLike[str]) -> Prediction:
    """Open the folder of a finished `task=predict` run."""
    run = Run(path)
    if run.manifest["config"].get("task") != "predict":
        raise InputError(f"{run.path} holds an evaluation, not predictions. Make some: mda-jax --config=predict")
    described, reasons = run.json("prediction.json"), run.arrays("reasons.npz")
    names, arrays = run.json("dataset.json"), run.arrays("dataset.npz")
    if run.version == 1:
        names, described = migrations.from_format_1(names, arrays, described)

    data, scores = unpack(names, arrays), run.arrays("scores.npz")
    data.account.hashes.update(run.manifest.get("inputs", {}))

    @cache
    def weights() -> dict[str, np.ndarray]:
        if run.version == 1 and described["model"] == "fusion":  # Its features have changed since.
            from mda_jax.analysis.refit import refit  # Imports JAX.

            return refit(described["model"], described["settings"], data, run.manifest["config"].get("seed", 0))
        saved = run.arrays("model.npz")
        return migrations.weights_from_format_1(described, saved) if run.version == 1 else saved

    return Prediction(
        data=data,
        model=described["model"],
        settings=described["settings"],
        scores=scores["scores"],
        chances=scores.get("chances"),
        unstudied_chances=scores.get("unstudied_chances"),
        versions=run.manifest.get("versions"),
        contributions={
            name.partition(".")[2]: part for name, part in reasons.items() if name.startswith("contribution.")
        },
        fame=reasons["fame"],
        mirna_relatedness=reasons["mirna_relatedness"],
        disease_relatedness=reasons["disease_relatedness"],
        evidence=tuple(Evidence(**source) for source in described["evidence"]),
        track_record=described["track_record"] and TrackRecord.from_json(**described["track_record"]),
        weights=weights,
    )
