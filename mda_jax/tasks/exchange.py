"""`task=export` writes the splits as tables; `task=score` judges outside predictions on them."""

from collections.abc import Sequence
from pathlib import Path

from mda_jax.config import Config
from mda_jax.errors import InputError
from mda_jax.evaluation.exchange import read_predictions, split_name, split_tables
from mda_jax.evaluation.jobs import Progress, run_jobs
from mda_jax.evaluation.record import Record
from mda_jax.evaluation.views import FoldResult, score_fold
from mda_jax.files import sha256
from mda_jax.models.contract import check_scores
from mda_jax.report.evaluation import Evaluation
from mda_jax.report.spreadsheets import write_tsv
from mda_jax.report.text import TextTable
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
    ours = [model.name for model in experiment.models]
    outside: dict[str, list[FoldResult]] = {}
    hashes = experiment.input_hashes
    for which in config.protocol.fold_ids:
        split = experiment.split(which)
        path = Path(config.score.folder).expanduser() / f"{split_name(which)}_scores.tsv"
        by_model = read_predictions(path, split, config.score.name)
        if outside and by_model.keys() != outside.keys():
            raise InputError(f"{path} has scores of {', '.join(by_model)}; the first table has {', '.join(outside)}.")
        for name, scores in by_model.items():
            if name in ours:
                raise InputError(f"{name!r} is also a model of this run. Change score.name, or that column's header.")
            check_scores(name, scores)
            result = score_fold(scores, split, config.seed, which, experiment.named_columns(split.train), {})
            outside.setdefault(name, []).append(result)
        hashes[path.name] = sha256(path)
    with open_run(workdir, config, experiment.data, hashes) as writer:
        [results] = run_jobs([experiment], config.parallel, writer, progress)
        evaluation = Evaluation(Record.of(outside | results, experiment))
        evaluation.write(writer)
    return evaluation.tables
