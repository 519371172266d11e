"""`task=export` writes the splits as tables; `task=score` judges outside predictions on them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ml_collections import ConfigDict

from mda_jax.data.tables import sha256
from mda_jax.errors import InputError
from mda_jax.evaluation.exchange import read_predictions, split_name, split_tables
from mda_jax.evaluation.jobs import Experiment, Progress, checked, run_jobs
from mda_jax.evaluation.splits import Split, make_split, split_ids
from mda_jax.evaluation.summary import summarise
from mda_jax.evaluation.views import find_diseases, score_fold
from mda_jax.models.registry import check_scores
from mda_jax.report.spreadsheets import write_tsv
from mda_jax.report.tables import TextTable, evaluation_tables
from mda_jax.tasks.evaluate import write_evaluation
from mda_jax.tasks.start import open_run, read_data


def _splits(experiment: Experiment) -> Iterator[Split]:
    protocol, seed = experiment.config.protocol, experiment.config.seed
    return (make_split(experiment.data, protocol, seed, *ids) for ids in split_ids(protocol))


def export(config: ConfigDict, workdir: Path, progress: Progress) -> Sequence[TextTable]:
    experiment = checked(Experiment(config, read_data(config)))
    writer, listed = open_run(workdir, config, experiment.data), []
    for split in _splits(experiment):
        for table, header, rows in split_tables(split):
            write_tsv(writer.path / f"{split_name(split)}_{table}.tsv", header, rows)
        listed.append([split_name(split), f"{split.train.known.sum():,}", f"{(~split.train.known).sum():,}"])
        progress(len(listed), len(split_ids(config.protocol)))
    writer.finish()
    remedy = (
        "Save each split's scores as SPLIT_scores.tsv (mirna, disease, score), then run task=score with score.folder."
    )
    return [TextTable("Splits", ["split", "training pairs", "candidates"], listed, remedy)]


def score(config: ConfigDict, workdir: Path, progress: Progress) -> Sequence[TextTable]:
    experiment = checked(Experiment(config, read_data(config)))
    if config.score.name in experiment.models():
        raise InputError(f"score.name is {config.score.name!r}, like a model in this run. Choose another.")
    folds, hashes = [], {}
    for split in _splits(experiment):
        path = Path(config.score.folder).expanduser() / f"{split_name(split)}_scores.tsv"
        scores = read_predictions(path, split)
        check_scores(config.score.name, scores)
        folds.append(score_fold(scores, split, config.seed, find_diseases(split.train, config.protocol.diseases), {}))
        hashes[path.name] = sha256(path)
    writer = open_run(workdir, config, experiment.data, hashes)
    results = {config.score.name: folds, **run_jobs([experiment], writer, progress)[0]}
    summary = summarise(results, experiment.config, experiment.data.release)
    write_evaluation(writer, results, summary)
    return evaluation_tables(summary)
