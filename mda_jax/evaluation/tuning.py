"""Nested tuning: each fold chooses its settings on its own training pairs."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mda_jax.data.dataset import Dataset
from mda_jax.errors import InputError, did_you_mean
from mda_jax.evaluation.experiment import Candidate, Experiment
from mda_jax.evaluation.jobs import Progress, run_jobs
from mda_jax.evaluation.protocol import FoldId, Protocol
from mda_jax.evaluation.splits.time import default_cut
from mda_jax.evaluation.views import FoldResult, metric_names
from mda_jax.grids import Point, combinations
from mda_jax.models.contract import ConfiguredModel
from mda_jax.runs import RunWriter
from mda_jax.settings import Settings, leaves, section, setting

_log = logging.getLogger(__name__)
Candidates = Mapping[str, Sequence[Candidate]]  # By the model's name.


@dataclass(frozen=True)
class TuneSettings(Settings):
    grid: str = setting("", "Settings to choose among inside each fold, written like sweep.grid; or default.")
    metric: str = setting("novel.map", "The view and metric to choose by.", choices=metric_names(False))
    folds: int = setting(3, "Inner folds or, for a forecast, earlier cuts.", low=2, high=100)


def default_candidates(model: ConfiguredModel) -> dict[str, list[Candidate]]:
    """Of its own grid alone: one model's section may lie inside another's."""
    grid = {f"{model.definition.section}.{key}": values for key, values in model.definition.grid.items()}
    return candidates_of([model], combinations(grid, "tune.grid")) if grid else {}


def candidates_of(models: Sequence[ConfiguredModel], points: Sequence[Point]) -> dict[str, list[Candidate]]:
    """Each model takes the part of every point that is in its section. A model with no part is not tuned."""
    keys = [key for own in models for key in own.settings.describe(f"{own.definition.section}.")]
    if unknown := [key for point in points for key in point if key not in keys]:
        hint = did_you_mean(unknown[0], keys) or " A key starts with its model's name."
        raise InputError(f"The tuning grid has {unknown[0]!r}, which no evaluated model takes.{hint}")
    candidates: dict[str, list[Candidate]] = {}
    for model in models:
        for part in filter(None, (section(point, model.definition.section) for point in points)):
            configured = model.definition.configure(**dict(leaves(model.settings.to_dict())) | part)
            values = dict(leaves(configured.settings.to_dict()))
            if configured not in [own.model for own in candidates.setdefault(model.name, [])]:
                candidates[model.name].append(Candidate(configured, {key: values[key] for key in part}))
    return candidates


def tuned(
    experiment: Experiment,
    candidates: Candidates,
    settings: TuneSettings,
    mode: str = "auto",
    run: RunWriter | None = None,
    progress: Progress = lambda done, total: None,
) -> Experiment:
    """The experiment with each fold's choices. A tie goes to the first of the grid."""
    if not candidates:
        return experiment
    if experiment.protocol.leaks:
        raise InputError("Tuning is for leak-free figures. Use protocol.features=train_only, or task=sweep.")
    inner = {
        which: list(_inner_experiments(experiment.split(which).train, experiment, settings.folds))
        for which in experiment.protocol.fold_ids
    }
    trials = [
        ((name, which, at), replace(own, models=(candidate.model,)))
        for which in inner
        for name in candidates
        for at, candidate in enumerate(candidates[name])
        for own in inner[which]
    ]
    _log.info("Choosing settings inside each fold's training pairs")
    results = run_jobs([own for _, own in trials], mode, run, progress, stage="inner-")
    folds: dict[tuple[str, FoldId, int], list[FoldResult]] = {}
    for (key, _), result in zip(trials, results, strict=True):
        folds.setdefault(key, []).extend(*result.values())

    def best(name: str, which: FoldId) -> Candidate:
        figures = [_mean(folds[name, which, at], settings.metric, name) for at in range(len(candidates[name]))]
        return candidates[name][int(np.argmax(figures))]

    return replace(experiment, choices={name: {which: best(name, which) for which in inner} for name in candidates})


def _inner_experiments(train: Dataset, outer: Experiment, count: int) -> Iterator[Experiment]:
    """Up to `count` ever earlier cuts for a forecast with dates; otherwise one cross-validation."""
    protocol = Protocol(negatives=outer.protocol.negatives, folds=count)
    if not (outer.protocol.definition.forecast and train.is_dated):
        split = "pairs" if outer.protocol.definition.forecast else outer.protocol.split
        # A name with no training pair could be neither learned nor tested.
        with_pairs = train.subset(*train.names_with_pairs)
        yield Experiment(with_pairs, (), replace(protocol, split=split), outer.seed)
        return
    for _ in range(count):
        yield (earlier := Experiment(train, (), replace(protocol, split="time", cut=default_cut(train)), outer.seed))
        if not (train := earlier.split(FoldId()).train).is_dated:
            return


def _mean(folds: Sequence[FoldResult], metric: str, model: str) -> float:
    view, _, name = metric.partition(".")
    figures = [fold.metrics[view][name] for fold in folds if name in fold.metrics.get(view, ())]
    if not figures:
        raise InputError(f"No inner fold gives {model} a figure for {metric}. Choose another tune.metric.")
    return float(np.mean(figures))
