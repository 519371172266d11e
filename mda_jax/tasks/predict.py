"""`task=predict`: one model on all known pairs, saved with every disease's candidates."""

import logging
from collections.abc import Sequence
from pathlib import Path

from ml_collections import ConfigDict

from mda_jax.analysis import answers
from mda_jax.analysis.evidence import public_evidence, read_own_evidence
from mda_jax.analysis.fitted import fit
from mda_jax.analysis.shortlist import Ranker
from mda_jax.data.tables import sha256
from mda_jax.evaluation.jobs import Progress
from mda_jax.report.page import write_prediction_page
from mda_jax.report.spreadsheets import write_tsv
from mda_jax.report.tables import TextTable
from mda_jax.tasks.start import open_run, read_data

_log = logging.getLogger(__name__)


def run(config: ConfigDict, workdir: Path, progress: Progress) -> Sequence[TextTable]:
    data = read_data(config)
    evidence = [*public_evidence(data), *(read_own_evidence(path, data) for path in config.predict.evidence)]
    writer = open_run(
        workdir, config, data, {path: sha256(Path(path).expanduser()) for path in config.predict.evidence}
    )
    progress(0, 3)
    prediction = fit(data, config, evidence)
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
