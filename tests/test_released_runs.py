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


@pytest.mark.parametrize("model", ANSWERS)
def test_a_disease_in_the_data_keeps_its_scores_and_one_outside_is_answered(model):
    prediction = mda_jax.load_run(FOLDER / model)
    rows = mda_jax.rank(prediction, "Heart Failure", top=5, status="all").rows
    expected = {mirna_stem(name): score for name, score in ANSWERS[model]["Heart Failure"].items()}
    assert {mirna_stem(row["mirna"]): row["score"] for row in rows} == expected
    outside = mda_jax.rank(prediction, "Small Cell Lung Carcinoma", top=5, status="all").rows
    assert len(outside) == 5 and outside[0]["mirna"] in ANSWERS[model]["Small Cell Lung Carcinoma"]


def test_the_commands_read_it_whole(cli):
    run = f"--run={FOLDER / 'fusion'}"
    status, _, notes = cli("rank", run, "--disease=lung cancer")
    assert status == 0 and "lab.csv lists" in notes and "Track record" in notes
    status, output, _ = cli("enrich", run, "--disease=heart failure", "--top=5", "--sets=diseases")
    assert status == 0 and "Breast Neoplasms" in output
    for command in (
        "known --mirna=miR-21",
        "explain --mirna=miR-21 --disease=asthma",
        "panel --mirnas=miR-21",
        "methods",
        "page",
    ):
        assert cli(*command.split(), run)[0] == 0


def test_fusion_is_refitted_to_score_again_and_says_so(caplog):
    before = {path: path.read_bytes() for path in (FOLDER / "fusion").iterdir()}
    prediction = mda_jax.load_run(FOLDER / "fusion")
    assert np.corrcoef(prediction.rescore().ravel(), prediction.scores.ravel())[0, 1] > 0.5
    assert "Refitting" in caplog.text and before == {path: path.read_bytes() for path in (FOLDER / "fusion").iterdir()}
