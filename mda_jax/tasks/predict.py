"""`task=predict`: one model on all known pairs, saved with every disease's candidates."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mda_jax.analysis import answers
from mda_jax.analysis.backtest import backtest
from mda_jax.analysis.evidence import Evidence, public_evidence, read_own_evidence
from mda_jax.analysis.prediction import Prediction
from mda_jax.analysis.shortlist import Ranker
from mda_jax.analysis.training import make_trainer
from mda_jax.config import Config
from mda_jax.data.dataset import Dataset
from mda_jax.evaluation.jobs import Progress
from mda_jax.evaluation.leaks import refuse_label_made
from mda_jax.files import sha256
from mda_jax.report.page import write_prediction_page
from mda_jax.report.spreadsheets import write_tsv
from mda_jax.report.text import TextTable
from mda_jax.tasks.start import open_run, read_data

_log = logging.getLogger(__name__)


def gather_evidence(data: Dataset, config: Config) -> list[Evidence]:
    return [*public_evidence(data), *(read_own_evidence(path, data) for path in config.predict.evidence)]


def predict(data: Dataset, config: Config, evidence: Sequence[Evidence]) -> Prediction:
    refuse_label_made(data)  # It would mislead both the training and the look back.
    [model] = config.models
    model.check_data(data)
    train = make_trainer(model, config.seed, config.protocol.negatives == "balanced")
    record = backtest(train, data, config.protocol.cut) if config.predict.backtest else None
    _log.info("Training %s on all %s pairs; this includes compilation", model.name, f"{data.known.sum():,}")
    return replace(train(data), evidence=tuple(evidence), track_record=record)


def run(config: Config, workdir: Path, progress: Progress) -> Sequence[TextTable]:
    data = read_data(config)
    evidence = gather_evidence(data, config)
    writer = open_run(
        workdir, config, data, {path: sha256(Path(path).expanduser()) for path in config.predict.evidence}
    )
    progress(0, 3)
    prediction = predict(data, config, evidence)
    progress(1, 3)
    _log.info("Listing every disease's candidates")
    prediction.write(writer.path)
    ranker = Ranker(prediction)
    rows = (
        row
        for column in range(len(data.diseases))
        for row in answers.table_rows(
            ranker, ranker.describe(column, ranker.ordered(column, "score")[: config.predict.top].tolist())
        )
    )
    write_tsv(writer.path / "candidates.tsv", answers.header(ranker), rows)
    progress(2, 3)
    write_prediction_page(writer.path / "report.html", ranker)
    writer.finish()
    progress(3, 3)
    example = data.diseases[int(data.known.sum(axis=0).argmax())]
    steps = [
        ["Browse", str(writer.path / "report.html")],
        ["Ask", f'mda-jax rank --run={writer.path} --disease="{example}"'],
        ["All lists", str(writer.path / "candidates.tsv")],
    ]
    return [
        TextTable(
            f"Predictions for {len(data.diseases):,} diseases",
            ["", ""],
            steps,
            " ".join(answers.general_notes(prediction, "score")),
        )
    ]
