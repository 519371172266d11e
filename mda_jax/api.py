"""The Python interface: load or build a data set, cross-validate, fit and rank.

Settings are the config's keys, nested or dotted: `{"fusion.steps": 300}` or `{"fusion": {"steps": 300}}`.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from ml_collections import ConfigDict

from mda_jax.analysis.evidence import public_evidence, read_own_evidence
from mda_jax.analysis.prediction import Prediction
from mda_jax.config import leaves, make_config, override
from mda_jax.data import loading
from mda_jax.data.dataset import Dataset
from mda_jax.errors import InputError
from mda_jax.report.tables import evaluation_tables
from mda_jax.runs import RunWriter
from mda_jax.validation import MODELS, validate

ScoreFunction = Callable[[Dataset], np.ndarray]
Settings = Mapping[str, Any] | None


def _config(overrides: Mapping[str, Any], settings: Settings = None, variant: str = "") -> ConfigDict:
    config = make_config(overrides, variant)
    override(config, dict(leaves(overrides)) | dict(leaves(settings or {})))  # These win over the variant's.
    validate(config)
    return config


def load_dataset(source: str | os.PathLike[str], **options: Any) -> Dataset:
    """`demo`, `hmdd20`, `hmdd32`, `hmdd32_full`, `hmdd40` or a file. `options` are the keys under `data`."""
    return loading.load(_config({"data": {"source": os.fspath(source), **options}}).data)


def from_frame(frame: Any, **options: Any) -> Dataset:
    """A pandas DataFrame with a pair to a row, or a 0/1 matrix with names as its index and columns."""
    return loading.from_frame(frame, _config({"data": options}).data)


def from_array(known: Any, mirnas: Sequence[str], diseases: Sequence[str], **options: Any) -> Dataset:
    """A 0/1 array (miRNAs, diseases), kept in its order."""
    return loading.from_array(known, mirnas, diseases, _config({"data": options}).data)


@dataclass(frozen=True, repr=False)
class Evaluation:
    """`summary` is what a run saves as `metrics.json`."""

    summary: dict[str, Any]

    def mean(self, model: str, metric: str) -> float:
        """For instance `mean("fusion", "ranking.map")`."""
        view, _, name = metric.partition(".")
        return self.summary["models"][model][view][name]["mean"]

    def __repr__(self) -> str:
        lines = []
        for title, header, rows, caption in evaluation_tables(self.summary):
            widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
            cells = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in (header, *rows))
            lines += [title, *cells, *filter(None, [caption]), ""]
        return "\n".join(lines)


def cross_validate(
    data: Dataset,
    models: str | ScoreFunction | Sequence[str | ScoreFunction] | Mapping[str, ScoreFunction] = "fusion",
    *,
    seed: int = 0,
    settings: Settings = None,
    variant: str = "",
    **protocol: Any,
) -> Evaluation:
    """Evaluate models on identical splits, beside popularity. `protocol` takes `split`, `folds` and so on.

    A model is a built-in one's name, or a function from a training `Dataset` to scores (miRNAs, diseases).
    Functions are called one at a time, in the caller's thread.
    """
    from mda_jax.evaluation.jobs import Experiment, checked, run_jobs
    from mda_jax.evaluation.summary import summarise
    from mda_jax.models.baselines import from_function

    listed = [models] if isinstance(models, str) or callable(models) else list(models)
    if isinstance(models, Mapping):
        names, functions = [], list(models.items())
    else:
        names = [model for model in listed if isinstance(model, str)]
        functions = [(getattr(model, "__name__", "model"), model) for model in listed if not isinstance(model, str)]
    own = {name: from_function(name, function) for name, function in functions}
    if len(own) < len(functions) or own.keys() & set(MODELS):
        raise InputError("Two models have one name. Rename a function, or pass a dictionary of names and functions.")
    config = _config({"model": ",".join(names) or "popularity", "seed": seed, "protocol": protocol}, settings, variant)
    experiment = checked(Experiment(config, data, own))
    return Evaluation(summarise(run_jobs([experiment])[0], experiment.config, data.release))


def fit(
    data: Dataset,
    model: str = "fusion",
    *,
    seed: int = 0,
    settings: Settings = None,
    variant: str = "",
    evidence: Sequence[str | os.PathLike[str]] = (),
) -> Prediction:
    """Train on all known pairs. `evidence` are tables of your own pairs, to check candidates against."""
    from mda_jax.analysis import fitted

    config = _config({"task": "predict", "model": model, "seed": seed}, settings, variant)
    sources = [*public_evidence(data), *(read_own_evidence(os.fspath(path), data) for path in evidence)]
    return fitted.fit(data, config, sources)


def save_run(prediction: Prediction, folder: str | os.PathLike[str]) -> None:
    """Save a fitted model in a new folder that `load_run` and `mda-jax rank` can open."""
    config = {"task": "predict", "model": prediction.model, prediction.model: prediction.settings}
    writer = RunWriter(Path(folder), config, prediction.data.account.hashes)
    prediction.write(writer.path)
    writer.finish()
