"""Running the jobs of some experiments: side by side, resumably, and shared among hosts."""

import logging
from collections.abc import Callable, Sequence

from threadpoolctl import threadpool_limits

from mda_jax import parallel
from mda_jax.evaluation.experiment import Experiment
from mda_jax.evaluation.plan import Job, batches, plan_jobs, result_name, share_of_host
from mda_jax.evaluation.views import FoldResult
from mda_jax.evaluation.worker import Worker
from mda_jax.runs import RunWriter
from mda_jax.threads import thread_map

Progress = Callable[[int, int], None]  # Told the jobs done and the jobs in all.
_log = logging.getLogger(__name__)
_CELLS_IN_FLIGHT = 50_000_000
_SPARE_THREADS = 3  # They prepare the next jobs while the first wait for their program to compile.


def run_jobs(
    experiments: Sequence[Experiment],
    mode: str = "auto",
    run: RunWriter | None = None,
    progress: Progress = lambda done, total: None,
    stage: str = "",
) -> list[dict[str, list[FoldResult]]]:
    """For each experiment, each model's results by fold. With `run`, jobs are saved, resumed and shared by hosts.

    `stage` keeps the saved jobs of several calls apart.
    """
    jobs, mode = plan_jobs(experiments, stage), parallel.choose_mode(mode)
    mine = share_of_host(jobs, *parallel.host()) if run else jobs
    pending = [job for job in mine if not (run and all(map(run.has_job, job.outputs)))]
    if len(pending) < len(mine):
        _log.info("Carrying on: %d of %d jobs are already done", len(mine) - len(pending), len(mine))
    _log.info("Running %d jobs (%s); each model's first includes compilation", len(pending), mode)

    worker, results = Worker(pending, mode), {}
    finished = [len(mine) - len(pending)]

    def work(batch: list[Job]) -> None:
        for name, result in worker.run(batch).items():
            results[name] = result
            if run:
                run.save_job(name, result._asdict())
        finished.append(len(batch))
        progress(sum(finished), len(mine))

    progress(sum(finished), len(mine))
    cells = max(experiment.data.known.size for experiment in experiments)
    # One BLAS thread: folds fill the cores already, and sums then do not depend on the number of cores.
    with threadpool_limits(1, "blas"):
        # A user's function may not be safe in threads, as when it seeds a global generator.
        for job in pending:
            if job.model.on_host:
                work([job])
        compiled = batches([job for job in pending if not job.model.on_host], mode)
        most = _CELLS_IN_FLIGHT // cells if mode == "threads" else 1
        list(thread_map(work, compiled, most, _SPARE_THREADS))
    if run:
        others = [name for job in jobs for name in job.outputs if name not in results]
        run.wait_for_jobs(others)
        results |= {name: FoldResult(**run.load_job(name)) for name in others}
    return [
        {
            model.name: [results[result_name(stage, point, index, which)] for which in experiment.protocol.fold_ids]
            for index, model in enumerate(experiment.models)
        }
        for point, experiment in enumerate(experiments)
    ]
