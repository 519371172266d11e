"""Run folders that version 0.1.0 wrote from invented pairs. `answers.json` has what that version answered."""

import json
from pathlib import Path

import numpy as np
import pytest

import mda_jax
from mda_jax.data.names import mirna_stem

FOLDER = Path(__file__).parent / "fixtures/format1"
ANSWERS = json.loads((FOLDER / "answers.json").read_text())


@pytest.mark.parametrize("model", ANSWERS)
def test_the_saved_weights_give_the_saved_scores(model):
    prediction = mda_jax.load_run(FOLDER / model)
    np.testing.assert_allclose(prediction.rescore(), prediction.scores, atol=1e-4)


@pytest.mark.parametrize("model", ANSWERS)
@pytest.mark.parametrize("disease", ["Heart Failure", "Small Cell Lung Carcinoma"])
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
