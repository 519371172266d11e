"""The Python interface for training: cross-validate, fit, embed and save.

Settings are the config's keys, nested or dotted: `{"fusion.steps": 300}` or `{"fusion": {"steps": 300}}`.
"""

import inspect
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from mda_jax import compilation
from mda_jax.analysis.embeddings import Embedding, embeddings_of, reader_of
from mda_jax.analysis.prediction import Prediction
from mda_jax.analysis.training import make_trainer
from mda_jax.config import Config, make_config, override
from mda_jax.data.dataset import Dataset
from mda_jax.errors import InputError
from mda_jax.evaluation.experiment import Candidate
from mda_jax.evaluation.jobs import run_jobs
from mda_jax.evaluation.record import Record
from mda_jax.evaluation.tuning import Candidates, tuned
from mda_jax.grids import combinations
from mda_jax.models.function import from_function
from mda_jax.models.registry import MODELS
from mda_jax.report.evaluation import Evaluation
from mda_jax.runs import RunWriter
from mda_jax.settings import section
from mda_jax.tasks.predict import predict, with_evidence

ScoreFunction = Callable[..., np.ndarray]  # Of a training `Dataset`, and any keyword arguments of a grid.
Models = str | ScoreFunction | Sequence[str | ScoreFunction | Mapping[str, ScoreFunction]] | Mapping[str, ScoreFunction]
Overrides = Mapping[str, Any] | None


def _config(arguments: Mapping[str, Any], settings: Overrides, variant: str) -> Config:
    compilation.set_defaults()
    config = override(make_config(arguments, variant), arguments)  # These win over the variant's.
    return Config.read(override(config, settings or {}))


def _names_and_functions(models: Models) -> tuple[list[str], dict[str, ScoreFunction]]:
    names = []
    functions: list[tuple[str, Any]] = []
    for model in models if isinstance(models, Iterable) and not isinstance(models, str | Mapping) else [models]:
        if isinstance(model, str):
            names.append(model)
        elif isinstance(model, Mapping):
            functions += model.items()
        else:  # A partial has its name in `func`.
            functions.append((getattr(getattr(model, "func", model), "__name__", "model"), model))
    if not all(callable(function) for _, function in functions):
        raise InputError('Give names of our models, functions, or named functions, as in ["knn", {"mine": function}].')
    if taken := [name for name, _ in functions if name in MODELS]:
        raise InputError(f"{taken[0]!r} is the name of one of our models. Give your function another.")
    if len(dict(functions)) < len(functions):
        raise InputError("Two models have one name. Rename a function, or pass a dictionary of names and functions.")
    return names, dict(functions)


def _require(value: object, kind: type, maker: str) -> None:
    if not isinstance(value, kind):
        raise InputError(f"Expected a {kind.__name__}, not a {type(value).__name__}. {maker} makes one.")


def cross_validate(
    data: Dataset,
    models: Models = "fusion",
    *,
    seed: int = 0,
    settings: Overrides = None,
    variant: str = "",
    grid: Mapping[str, Sequence[Any]] | None = None,
    **protocol: Any,
) -> Evaluation:
    """Evaluate models on identical splits, beside popularity. `protocol` takes `split`, `folds` and so on.

    A model is a registered one's name, or a function from a training `Dataset` to scores (miRNAs, diseases).
    Functions are called one at a time, in the caller's thread.

    Each fold chooses among `grid`, and the setting `tune.grid`, on its own training pairs. A key is a model's
    setting, such as `knn.neighbours`, or a function's name and one of its keyword arguments.
    """
    _require(data, Dataset, "load_dataset")
    names, functions = _names_and_functions(models)
    own = [from_function(*named) for named in functions.items()]
    config = _config({"model": ",".join(names) or "popularity", "seed": seed, "protocol": protocol}, settings, variant)
    candidates = _candidates(config, functions, grid or {})
    experiment = tuned(config.experiment(data, *own), candidates, config.tune, config.parallel)
    [results] = run_jobs([experiment], config.parallel)
    return Evaluation(Record.of(results, experiment))


def _candidates(
    config: Config, functions: Mapping[str, ScoreFunction], grid: Mapping[str, Sequence[Any]]
) -> Candidates:
    """A grid's keys combine within each model, and not across models."""
    if not isinstance(grid, Mapping):
        raise InputError('grid is like {"knn.neighbours": [5, 20]}. For ours, give settings={"tune.grid": "default"}.')
    by_model: dict[str, dict[str, Sequence[Any]]] = {}
    for key, values in grid.items():
        function = key.rpartition(".")[0]
        by_model.setdefault(function if function in functions else key.partition(".")[0], {})[key] = values
    points, own = [], {}
    for name, axes in by_model.items():
        if name not in functions:
            points += combinations(axes, "grid")
            continue
        try:
            inspect.signature(functions[name]).bind_partial(None, **section(axes, name))
        except TypeError as error:
            raise InputError(f"The grid does not fit {name}, which {error}.") from None
        own[name] = [
            Candidate(from_function(f"{name}, at point {at + 1} of its grid,", functions[name], **point), point)
            for at, point in enumerate(combinations(section(axes, name), "grid"))
        ]
    return {**own, **config.candidates(points)}


def fit(
    data: Dataset,
    model: Models = "fusion",
    *,
    seed: int = 0,
    settings: Overrides = None,
    variant: str = "",
    evidence: Sequence[str | os.PathLike[str]] = (),
) -> Prediction:
    """Train one model on all known pairs. `evidence` are tables of your own pairs, to check candidates against."""
    _require(data, Dataset, "load_dataset")
    names, functions = _names_and_functions(model)
    if len(names) + len(functions) != 1:
        raise InputError("fit trains one model. Give one name or one function.")
    config = _config({"task": "predict", "model": "".join(names) or "popularity", "seed": seed}, settings, variant)
    [configured] = [from_function(*named) for named in functions.items()] or config.models
    tables = (*config.predict.evidence, *(os.fspath(path) for path in evidence))
    config = replace(config, predict=replace(config.predict, evidence=tables))
    return predict(configured, *with_evidence(data, config), config)


def embeddings(
    source: Dataset | Prediction, model: str = "dmfvae", *, seed: int = 0, settings: Overrides = None
) -> dict[str, Embedding]:
    """DMFVAE's `latent` and `node2vec` vectors, or the `factors` of `nmf` or CNNMDA, with their names.

    They are a `Prediction`'s own, or those of `model` trained on all of a `Dataset`.
    """
    if isinstance(source, Dataset):
        [configured] = _config({"task": "predict", "model": model}, settings, "").models
        reader_of(configured.name, configured.build())  # Before any training.
        source = make_trainer(configured, seed, balanced=True)(source)
    _require(source, Prediction, "fit")
    return embeddings_of(source)


def save_run(prediction: Prediction, folder: str | os.PathLike[str]) -> None:
    """Save a fitted model in a new folder that `load_run` and `mda-jax rank` can open."""
    _require(prediction, Prediction, "fit")
    config = {"task": "predict", "model": prediction.model, "settings": prediction.settings}
    with RunWriter(Path(folder), config, prediction.data.account.hashes) as writer:
        prediction.write(writer.path)
        writer.finish()
