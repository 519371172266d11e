"""Evaluating every setting, model, repeat and fold, as one axis of jobs."""

import copy
import logging
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from ml_collections import ConfigDict
from threadpoolctl import threadpool_limits

from mda_jax import parallel
from mda_jax.config import model_names
from mda_jax.data.dataset import Dataset, require_dates
from mda_jax.evaluation.splits import FORECASTS, Split, default_cut, make_split, split_ids
from mda_jax.evaluation.views import FoldResult, find_diseases, score_fold
from mda_jax.models.contract import Model, Stages, Training
from mda_jax.models.registry import build_model, check_scores, program_key
from mda_jax.runs import RunWriter
from mda_jax.similarity.integrated import refuse_label_made
from mda_jax.threads import thread_map

Progress = Callable[[int, int], None]  # Told the jobs done and the jobs in all.
_log = logging.getLogger(__name__)
_CELLS_IN_FLIGHT = 50_000_000
_SECONDS_BETWEEN_LOOKS = 0.2


class Experiment(NamedTuple):
    """One point of a sweep, or the whole of an evaluation."""

    config: ConfigDict
    data: Dataset
    extra_models: Mapping[str, Model] = {}

    def models(self) -> dict[str, Model]:
        """The user's own, those of the config, and always popularity."""
        names = dict.fromkeys([*model_names(self.config), "popularity"])
        return {**self.extra_models, **{name: build_model(name, self.config) for name in names}}


@dataclass
class _Job:
    """One training. It serves several experiments if they differ only in what it does not depend on."""

    experiment: Experiment
    name: str
    program: tuple[str, str]
    repeat: int
    fold: int
    outputs: dict[str, Model] = field(default_factory=dict)  # By the name of each result.

    @property
    def seed(self) -> int:
        return int(np.random.SeedSequence([self.experiment.config.seed, self.repeat, self.fold]).generate_state(1)[0])

    @property
    def pairs_key(self) -> tuple[object, ...]:
        """Equal for jobs whose features are made of the same pairs."""
        config, protocol = self.experiment.config, self.experiment.config.protocol
        whole = (
            id(self.experiment.data),
            config.seed,
            protocol.split,
            protocol.folds,
            protocol.cut,
            protocol.inner,
        )
        return whole if protocol.features == "all_known" else (*whole, self.repeat, self.fold)

    def split(self) -> Split:
        config = self.experiment.config
        return make_split(self.experiment.data, config.protocol, config.seed, self.repeat, self.fold)


def _result_name(point: int, model: int, repeat: int, fold: int) -> str:
    return f"point{point}-model{model}-repeat{repeat}-fold{fold}"


def _plan(experiments: Sequence[Experiment]) -> list[_Job]:
    jobs: dict[tuple[object, ...], _Job] = {}
    for point, experiment in enumerate(experiments):
        config = experiment.config
        for index, (name, model) in enumerate(experiment.models().items()):
            program = (name, "") if name in experiment.extra_models else program_key(name, config)
            for repeat, fold in split_ids(config.protocol):
                key = (id(experiment.data), config.seed, str(config.protocol), program, repeat, fold)
                job = jobs.setdefault(key, _Job(experiment, name, program, repeat, fold))
                job.outputs[_result_name(point, index, repeat, fold)] = model
    # Fold by fold, so that the stages of a fold can be dropped before most others are made.
    return sorted(jobs.values(), key=lambda job: (job.repeat, job.fold))


def make_training(split: Split, protocol: ConfigDict, seed: int, stages: Stages) -> Training:
    balanced, forecast = protocol.negatives == "balanced", protocol.split in FORECASTS
    if protocol.features == "all_known":
        return Training(split.whole, seed, balanced, forecast, ~(split.positives | split.negatives), stages)
    return Training(split.train, seed, balanced, forecast, None, stages)


class _Worker:
    """Runs batches of jobs, from any thread, and keeps what they share for as long as it is needed."""

    def __init__(self, jobs: Sequence[_Job], mode: str) -> None:
        self._runners = {job.program: parallel.Runner(next(iter(job.outputs.values())), mode) for job in jobs}
        self._users = Counter(job.pairs_key for job in jobs)
        self._stages = {key: Stages() for key in self._users}
        self._lock = threading.Lock()

    def run(self, batch: list[_Job]) -> dict[str, FoldResult]:
        splits, inputs = zip(*thread_map(self._prepare, batch), strict=True)
        outputs = self._runners[batch[0].program]([job.seed for job in batch], inputs)
        del inputs
        results = {}
        for job, split, (_, output) in zip(batch, splits, outputs, strict=True):
            config = job.experiment.config
            diseases = find_diseases(split.train, config.protocol.diseases)
            view = "balanced" if config.protocol.negatives == "balanced" else "unbalanced"
            for result_name, model in job.outputs.items():
                scores = model.total(output)
                check_scores(job.name, scores)
                thresholds = {} if model.threshold is None else {view: model.threshold}
                results[result_name] = score_fold(scores, split, config.seed, diseases, thresholds)
        return results

    def _prepare(self, job: _Job) -> tuple[Split, object]:
        split, config, key = job.split(), job.experiment.config, job.pairs_key
        # Features of all known pairs are built once, and so cannot depend on the fold that asks first.
        seed = config.seed if config.protocol.features == "all_known" else job.seed
        inputs = next(iter(job.outputs.values())).prepare(
            make_training(split, config.protocol, seed, self._stages[key])
        )
        with self._lock:
            self._users[key] -= 1
            if not self._users[key]:
                del self._stages[key]
        return split, inputs


def _batches(jobs: Sequence[_Job], mode: str) -> list[list[_Job]]:
    batches: list[list[_Job]] = []
    filling: dict[object, list[_Job]] = defaultdict(list)
    for job in jobs:
        kind = job.program, id(job.experiment.data)
        if not filling[kind]:
            batches.append(filling[kind])
        filling[kind].append(job)
        if len(filling[kind]) == parallel.batch_size(mode, job.experiment.data.known.size):
            del filling[kind]
    return batches


def checked(experiment: Experiment) -> Experiment:
    """Raise now for what would fail in the middle of the run, and settle an automatic cut."""
    config, data = copy.deepcopy(experiment.config), experiment.data
    experiment.models()
    if config.protocol.features == "train_only":
        refuse_label_made(data)
    if "recent" in model_names(config):
        require_dates(data, "The model 'recent'")
    find_diseases(make_split(data, config.protocol, config.seed, 0, 0).train, config.protocol.diseases)
    if config.protocol.split == "time":
        config.protocol.cut = config.protocol.cut or default_cut(data)
    return experiment._replace(config=config)


def run_jobs(
    experiments: Sequence[Experiment],
    run: RunWriter | None = None,
    progress: Progress = lambda done, total: None,
) -> list[dict[str, list[FoldResult]]]:
    """For each experiment, each model's results by fold. With `run`, jobs are saved, resumed and shared by hosts."""
    jobs = _plan(experiments)
    names = [name for job in jobs for name in job.outputs]
    host, n_hosts = parallel.host() if run else (0, 1)
    # Dealt in turn within each model, so that every host gets its share of the slow ones.
    mine = {id(job) for job in sorted(jobs, key=lambda job: job.program)[host::n_hosts]}
    pending = [job for job in jobs if id(job) in mine and not (run and all(map(run.has_job, job.outputs)))]
    mode = parallel.choose_mode(experiments[0].config.parallel)
    if len(pending) < len(mine):
        _log.info("Carrying on: %d of %d jobs are already done", len(mine) - len(pending), len(mine))
    _log.info("Running %d jobs (%s); each model's first includes compilation", len(pending), mode)

    worker, results = _Worker(pending, mode), {}
    finished = [len(mine) - len(pending)]

    def work(batch: list[_Job]) -> None:
        for name, result in worker.run(batch).items():
            results[name] = result
            if run:
                run.save_job(name, result)
        finished.append(len(batch))
        progress(sum(finished), len(mine))

    progress(sum(finished), len(mine))
    cells = max(experiment.data.known.size for experiment in experiments)
    # One BLAS thread: folds fill the cores already, and sums then do not depend on the number of cores.
    with threadpool_limits(1, "blas"):
        # A user's function may not be safe in threads, as when it seeds a global generator.
        for job in pending:
            if job.name in job.experiment.extra_models:
                work([job])
        built_in = [job for job in pending if job.name not in job.experiment.extra_models]
        list(thread_map(work, _batches(built_in, mode), _CELLS_IN_FLIGHT // cells if mode == "threads" else 1))
    if run:
        while not all(map(run.has_job, names)):  # If a host dies, jax.distributed ends the others.
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        results = {name: results.get(name) or run.load_job(name) for name in names}
    return [
        {
            name: [results[_result_name(point, index, *ids)] for ids in split_ids(experiment.config.protocol)]
            for index, name in enumerate(experiment.models())
        }
        for point, experiment in enumerate(experiments)
    ]
