"""`task=evaluate`: several models on identical splits."""

from collections.abc import Sequence
from pathlib import Path

from mda_jax import parallel
from mda_jax.config import Config
from mda_jax.evaluation.jobs import Progress, run_jobs
from mda_jax.evaluation.record import Record
from mda_jax.evaluation.tuning import tuned
from mda_jax.report.evaluation import Evaluation
from mda_jax.report.text import TextTable
from mda_jax.tasks.start import open_run, read_data


def run(config: Config, workdir: Path, progress: Progress) -> Sequence[TextTable]:
    candidates = config.candidates()
    experiment = config.experiment(read_data(config))
    with open_run(workdir, config, experiment.data, experiment.input_hashes) as writer:
        experiment = tuned(experiment, candidates, config.tune, config.parallel, writer, progress)
        [results] = run_jobs([experiment], config.parallel, writer, progress)
        if parallel.host()[0]:
            return []
        evaluation = Evaluation(Record.of(results, experiment))
        evaluation.write(writer)
    return evaluation.tables
