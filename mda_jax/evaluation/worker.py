"""Training and judging a batch of jobs."""

import threading
from collections import Counter
from collections.abc import Sequence

from mda_jax import parallel
from mda_jax.evaluation.experiment import make_training
from mda_jax.evaluation.plan import Job
from mda_jax.evaluation.splits.contract import Split
from mda_jax.evaluation.views import FoldResult, score_fold
from mda_jax.models.contract import Inputs, Stages
from mda_jax.threads import thread_map, usable_cores


class Worker:
    """Runs batches from any thread, and keeps what jobs share for as long as it is needed."""

    def __init__(self, jobs: Sequence[Job], mode: str) -> None:
        self._runners = {job.configured.program: parallel.Runner(job.model, mode) for job in jobs}
        self._users = Counter(job.pairs_key for job in jobs)
        self._stages = {key: Stages() for key in self._users}
        self._lock = threading.Lock()
        # Preparing all at once, jobs would fight for the interpreter's lock and delay the first compilation.
        self._preparing = threading.Semaphore(max(1, usable_cores() // 2))

    def run(self, batch: list[Job]) -> dict[str, FoldResult]:
        splits, inputs = zip(*thread_map(self._prepare, batch), strict=True)
        outputs = self._runners[batch[0].configured.program]([job.seed for job in batch], inputs)
        del inputs
        results = {}
        for job, split, (_, output) in zip(batch, splits, outputs, strict=True):
            experiment = job.experiment
            diseases = experiment.named_columns(split.train)
            view = "balanced" if experiment.protocol.negatives == "balanced" else "unbalanced"
            for result_name, model in job.outputs.items():
                scores = model.total(output)
                job.configured.check_scores(scores)
                thresholds = {} if model.threshold is None else {view: model.threshold}
                results[result_name] = score_fold(scores, split, experiment.seed, job.which, diseases, thresholds)
        return results

    def _prepare(self, job: Job) -> tuple[Split, Inputs]:
        experiment, key = job.experiment, job.pairs_key
        split = experiment.split(job.which)
        # Features of all known pairs are built once, and so cannot depend on the fold that asks first.
        seed = experiment.seed if experiment.protocol.leaks else job.seed
        with self._preparing:
            inputs = job.model.prepare(make_training(split, experiment.protocol, seed, self._stages[key]))
        with self._lock:
            self._users[key] -= 1
            if not self._users[key]:
                del self._stages[key]
        return split, inputs
