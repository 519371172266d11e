"""Run folders that version 0.1.0 wrote from invented pairs. `answers.json` has what that version answered."""

import json
from pathlib import Path

import numpy as np
import pytest

import mda_jax
from mda_jax.data.names import mirna_stem

FOLDER = Path(__file__).parent / "fixtures/format1"
ANSWERS = json.loads((FOLDER / "answers.json").read_text())


@pytest.mark.parametrize("model", ["dmfvae", "cnnmda"])
def test_the_saved_weights_give_the_saved_scores(model):
    prediction = mda_jax.load_run(FOLDER / model)
    np.testing.assert_allclose(prediction.rescore(), prediction.scores, atol=1e-4)


@pytest.mark.parametrize(
    ("model", "disease"),
    [
        (model, disease)
        for model in ANSWERS
        for disease in ANSWERS[model]
        if model != "fusion" or disease == "Heart Failure"
    ],
)
def test_diseases_inside_and_outside_the_data_keep_their_scores(model, disease):
    rows = mda_jax.rank(mda_jax.load_run(FOLDER / model), disease, top=5, status="all").rows
    expected = {mirna_stem(name): score for name, score in ANSWERS[model][disease].items()}
    assert {mirna_stem(row["mirna"]): row["score"] for row in rows} == pytest.approx(expected, abs=2e-3)


def test_the_commands_read_it_whole(cli):
    run = f"--run={FOLDER / 'fusion'}"
    status, _, notes = cli("rank", run, "--disease=lung cancer")
    assert status == 0 and "lab.csv lists" in notes and "Track record" in notes
    status, output, _ = cli("enrich", run, "--disease=heart failure", "--top=5", "--sets=diseases")
    assert status == 0 and "Breast Neoplasms" in output


def test_fusion_is_refitted_for_what_needs_its_weights_and_says_so(caplog, tmp_path):
    before = {path: path.read_bytes() for path in (FOLDER / "fusion").iterdir()}
    prediction = mda_jax.load_run(FOLDER / "fusion")
    assert "refitted" not in " ".join(mda_jax.rank(prediction, "asthma").notes)
    assert (
        np.corrcoef(prediction.rescore().ravel(), prediction.scores.ravel())[0, 1] > 0.5 and "Refitting" in caplog.text
    )
    mda_jax.save_run(prediction, tmp_path)
    shortlist = mda_jax.rank(mda_jax.load_run(tmp_path), "small cell lung cancer", top=5)
    assert len(shortlist.rows) == 5 and "refitted" in " ".join(shortlist.notes)
    assert before == {path: path.read_bytes() for path in (FOLDER / "fusion").iterdir()}
