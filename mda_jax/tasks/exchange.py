"""`task=export` writes the splits as tables; `task=score` judges outside predictions on them."""

from collections.abc import Sequence
from pathlib import Path

from mda_jax.config import Config
from mda_jax.errors import InputError
from mda_jax.evaluation.exchange import read_predictions, split_name, split_tables
from mda_jax.evaluation.jobs import Progress, run_jobs
from mda_jax.evaluation.summary import summarise
from mda_jax.evaluation.views import score_fold
from mda_jax.files import sha256
from mda_jax.models.contract import check_scores
from mda_jax.report.spreadsheets import write_tsv
from mda_jax.report.tables import evaluation_tables
from mda_jax.report.text import TextTable
from mda_jax.tasks.evaluate import write_evaluation
from mda_jax.tasks.start import open_run, read_data


def export(config: Config, workdir: Path, progress: Progress) -> Sequence[TextTable]:
    experiment = config.experiment(read_data(config))
    listed = []
    with open_run(workdir, config, experiment.data, experiment.input_hashes) as writer:
        for which in config.protocol.fold_ids:
            split = experiment.split(which)
            for table, header, rows in split_tables(split):
                write_tsv(writer.path / f"{split_name(which)}_{table}.tsv", header, rows)
            listed.append([split_name(which), f"{split.train.known.sum():,}", f"{(~split.train.known).sum():,}"])
            progress(len(listed), len(config.protocol.fold_ids))
        writer.finish()
    remedy = (
        "Save each split's scores as SPLIT_scores.tsv (mirna, disease, score), then run task=score with score.folder."
    )
    return [TextTable("Splits", ["split", "training pairs", "candidates"], listed, remedy)]


def score(config: Config, workdir: Path, progress: Progress) -> Sequence[TextTable]:
    experiment = config.experiment(read_data(config))
    if config.score.name in [model.name for model in experiment.models]:
        raise InputError(f"score.name is {config.score.name!r}, like a model in this run. Choose another.")
    folds, hashes = [], experiment.input_hashes
    for which in config.protocol.fold_ids:
        split = experiment.split(which)
        path = Path(config.score.folder).expanduser() / f"{split_name(which)}_scores.tsv"
        scores = read_predictions(path, split)
        check_scores(config.score.name, scores)
        folds.append(score_fold(scores, split, config.seed, which, experiment.named_columns(split.train), {}))
        hashes[path.name] = sha256(path)
    with open_run(workdir, config, experiment.data, hashes) as writer:
        results = {config.score.name: folds, **run_jobs([experiment], config.parallel, writer, progress)[0]}
        summary = summarise(results, experiment)
        write_evaluation(writer, results, summary)
    return evaluation_tables(summary)
