"""Every setting, model, repeat and fold, as one list of jobs."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

import numpy as np

from mda_jax import parallel
from mda_jax.evaluation.experiment import Experiment
from mda_jax.evaluation.protocol import FoldId
from mda_jax.models.contract import ConfiguredModel, Model


@dataclass(eq=False)
class Job:
    """One training. It serves several experiments if they differ only in what it does not depend on."""

    experiment: Experiment
    configured: ConfiguredModel
    which: FoldId
    outputs: dict[str, Model] = field(default_factory=dict)  # By the name of each result.

    @property
    def model(self) -> Model:
        return next(iter(self.outputs.values()))

    @property
    def seed(self) -> int:
        return int(np.random.SeedSequence([self.experiment.seed, *self.which]).generate_state(1)[0])

    @property
    def pairs_key(self) -> Hashable:
        """Equal for jobs whose features are made of the same pairs."""
        experiment, protocol = self.experiment, self.experiment.protocol
        whole = experiment.data, experiment.seed, protocol.split, protocol.folds, protocol.cut, protocol.inner
        return whole if protocol.leaks else (*whole, self.which)


def result_name(stage: str, point: int, model: int, which: FoldId) -> str:
    return f"{stage}point{point}-model{model}-repeat{which.repeat}-fold{which.fold}"


def plan_jobs(experiments: Sequence[Experiment], stage: str = "") -> list[Job]:
    jobs: dict[Hashable, Job] = {}
    for point, experiment in enumerate(experiments):
        for index, listed in enumerate(experiment.models):
            for which in experiment.protocol.fold_ids:
                configured = experiment.in_fold(listed, which)
                key = experiment.data, experiment.seed, experiment.protocol, configured.program, which
                job = jobs.setdefault(key, Job(experiment, configured, which))
                job.outputs[result_name(stage, point, index, which)] = configured.build()
    # Fold by fold, so that the stages of a fold can be dropped before most others are made.
    return sorted(jobs.values(), key=lambda job: job.which)


def share_of_host(jobs: Sequence[Job], host: int, n_hosts: int) -> list[Job]:
    """Dealt in turn within each model, so that every host gets its share of the slow ones."""
    dealt = set(sorted(jobs, key=lambda job: job.configured.program)[host::n_hosts])
    return [job for job in jobs if job in dealt]


def batches(jobs: Sequence[Job], mode: str) -> list[list[Job]]:
    """Jobs that can go into one compiled call."""
    made: list[list[Job]] = []
    filling: dict[Hashable, list[Job]] = defaultdict(list)
    for job in jobs:
        kind = job.configured.program, job.experiment.data
        if not filling[kind]:
            made.append(filling[kind])
        filling[kind].append(job)
        if len(filling[kind]) == parallel.batch_size(mode, job.experiment.data.known.size):
            del filling[kind]
    return made
