"""`task=predict`: one model on all known pairs, saved with every disease's candidates."""

import gc
import logging
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from mda_jax import compilation
from mda_jax.analysis import answers
from mda_jax.analysis.backtest import backtest
from mda_jax.analysis.evidence import Evidence
from mda_jax.analysis.evidence_files import public_evidence, read_own_evidence
from mda_jax.analysis.notes import general_notes, track_record
from mda_jax.analysis.prediction import Prediction
from mda_jax.analysis.shortlist import Ranker
from mda_jax.analysis.training import make_trainer
from mda_jax.config import Config, make_config
from mda_jax.data.dataset import Dataset
from mda_jax.evaluation.jobs import Progress
from mda_jax.evaluation.leaks import SUPPLIED_WARNING, refuse_label_made
from mda_jax.files import sha256
from mda_jax.models.contract import ConfiguredModel
from mda_jax.readers.options import as_suffix, remedies_spelled, split_suffix
from mda_jax.report.page import write_prediction_page
from mda_jax.report.spreadsheets import write_tsv
from mda_jax.report.text import TextTable
from mda_jax.tasks.start import open_run, read_data

_log = logging.getLogger(__name__)


def with_evidence(data: Dataset, config: Config) -> tuple[Dataset, list[Evidence]]:
    """The evidence to check candidates against, and the data with a caveat for any that is missing."""
    data = replace(data, account=replace(data.account, hashes=dict(data.account.hashes)))  # The caller's stays.
    sources, caveats = public_evidence(data, config.predict.databases)
    with remedies_spelled(as_suffix):
        for path, options in map(split_suffix, config.predict.evidence):
            sources.append(read_own_evidence(path, options, data))
            data.account.hashes[str(path)] = sha256(path)
    if data.annotations.has_supplied_similarity:
        caveats.append(SUPPLIED_WARNING)
    return replace(data, caveats=(*data.caveats, *caveats)), sources


def predict(model: ConfiguredModel, data: Dataset, evidence: Sequence[Evidence], config: Config) -> Prediction:
    refuse_label_made(data)  # It would mislead both the training and the look back.
    model.check_data(data)
    train = make_trainer(model, config.seed, config.protocol.negatives == "balanced")
    past = backtest(train, data, config.protocol.cut) if config.predict.backtest else None
    gc.collect()  # The look back's grids hang in cycles, and would stay through the next training.
    _log.info("Training %s on all %s pairs; this includes compilation", model.name, f"{data.known.sum():,}")
    prediction = replace(train(data), evidence=tuple(evidence))
    return past.applied_to(prediction) if past else prediction


def save_default(workdir: Path) -> None:
    """Fusion on all of HMDD, for questions. They need no page or table of candidates, which are slow to make."""
    compilation.set_defaults()
    config = Config.read(make_config({"task": "predict", "data.source": "hmdd"}))
    data, evidence = with_evidence(read_data(config), config)
    with open_run(workdir, config, data, {}) as writer:
        predict(config.models[0], data, evidence, config).write(writer.path)
        writer.finish()


def _all_candidates(ranker: Ranker, top: int) -> Iterator[list[Any]]:
    """Every name of a disease has that disease's one list."""
    at = answers.header(ranker).index("disease")
    for disease, columns in enumerate(ranker.data.disease_identity.columns_of):
        rows = answers.table_rows(ranker, ranker.describe(disease, ranker.ordered(disease, "score")[:top].tolist()))
        for name in dict.fromkeys(ranker.data.diseases[column] for column in columns):
            yield from ([*row[:at], name, *row[at + 1 :]] for row in rows)


def run(config: Config, workdir: Path, progress: Progress) -> Sequence[TextTable]:
    data, evidence = with_evidence(read_data(config), config)
    with open_run(workdir, config, data, {}) as writer:
        progress(0, 3)
        prediction = predict(config.models[0], data, evidence, config)
        progress(1, 3)
        _log.info("Listing every disease's candidates")
        prediction.write(writer.path)
        ranker = Ranker(prediction)
        write_tsv(writer.path / "candidates.tsv", answers.header(ranker), _all_candidates(ranker, config.predict.top))
        progress(2, 3)
        write_prediction_page(writer.path / "report.html", ranker)
        writer.finish()
    progress(3, 3)
    example = data.diseases[int(data.known.sum(axis=0).argmax())]
    steps = [
        ["Browse", str(writer.path / "report.html")],
        ["Ask", f"mda-jax rank --run={shlex.quote(str(writer.path))} --disease={shlex.quote(example)}"],
        ["All lists", str(writer.path / "candidates.tsv")],
    ]
    return [
        TextTable(
            f"Predictions for {len(data.diseases):,} diseases",
            ["", ""],
            steps,
            "\n".join([*general_notes(prediction), track_record(prediction, "score")]),
        )
    ]
