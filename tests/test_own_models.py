"""A user's function beyond evaluation, and the vectors of ours."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest

import mda_jax
from mda_jax.models.dmfvae import DmfvaeSettings, classifier

QUICK = {"variant": "quick", "settings": {"predict.backtest": False}}


def two_steps(train):
    known = train.known.astype(float)
    return known @ known.T @ known


def test_a_function_gives_shortlists_chances_case_studies_and_a_page(cli, named_run):
    data = mda_jax.load_dataset(named_run.parent / "pairs.tsv")
    prediction = mda_jax.fit(data, two_steps, evidence=[named_run.parent / "lab.csv"])
    np.testing.assert_array_equal(prediction.scores, two_steps(data))
    rows = mda_jax.rank(prediction, "heart failure").rows
    assert rows[0]["score"] == max(row["score"] for row in rows) and 0 < rows[0]["chance"] < 1
    mda_jax.save_run(prediction, "mine")
    for command in ("rank --disease=asthma", "explain --disease=asthma --mirna=miR-21", "page", "methods"):
        assert cli(*command.split(), "--run=mine")[0] == 0
    assert "two_steps" in cli("case-studies", "--run=mine")[1]
    with pytest.raises(mda_jax.InputError, match="is a function"):
        mda_jax.load_run("mine").rescore()


def test_fit_takes_one_model(small):
    with pytest.raises(mda_jax.InputError, match="one model"):
        mda_jax.fit(small, [two_steps, "knn"])


def test_dmfvaes_embeddings_are_what_its_classifier_reads(small):
    prediction = mda_jax.fit(small, "dmfvae", **QUICK)
    latent, node2vec = (mda_jax.embeddings(prediction)[kind] for kind in ("latent", "node2vec"))
    assert latent.mirnas == small.mirnas and node2vec.disease_vectors.shape == (len(small.diseases), 32)
    params = {}
    for name, array in prediction.weights().items():
        if name.startswith("state/params/"):
            params.setdefault(name.split("/")[-2], {})[name.split("/")[-1]] = array
    sides = (np.hstack([latent[at], node2vec[at]]) for at in (1, 3))
    logits = classifier(DmfvaeSettings()).apply({"params": params}, *sides)
    np.testing.assert_allclose(1 / (1 + np.exp(-logits)), prediction.scores, atol=1e-4)


@pytest.mark.parametrize("model", ["nmf", "cnnmda"])
def test_the_factors_are_in_the_order_of_their_names(small, model):
    settings = {"cnnmda.nmf.beta": 8, "cnnmda.steps": 2, "cnnmda.filters": 2, "cnnmda.views": 1}
    factors = mda_jax.embeddings(small, model, settings=settings)["factors"]
    assert np.corrcoef((factors.mirna_vectors @ factors.disease_vectors.T).ravel(), small.known.ravel())[0, 1] > 0.8


def test_a_model_without_embeddings_says_which_have_them(small):
    with pytest.raises(mda_jax.InputError, match="dmfvae, cnnmda or nmf"):
        mda_jax.embeddings(small, "knn")


def test_a_frame_of_scores_is_read_by_its_labels(small):
    def frame(train):
        return pd.DataFrame(two_steps(train), train.mirnas, train.diseases).iloc[::-1, ::-1]

    result = mda_jax.cross_validate(small, [two_steps, {"frame": frame}], folds=2).summary["models"]
    assert result["frame"] == result["two_steps"]


@pytest.mark.parametrize(
    ("model", "grid", "message"),
    [
        (lambda train: pd.DataFrame(two_steps(train), train.mirnas, train.mirnas[:30]), None, "not labelled by"),
        (lambda train: (two_steps(train), 0.1), None, "returned a tuple"),
        (partial(two_steps), {"two_steps.rank": [1]}, "does not fit two_steps"),
        ("knn", {"knn.neighbours": 5}, "each with values"),
        ("knn", "default", "tune.grid"),
    ],
)
def test_a_mistake_with_a_function_or_its_grid_is_named(small, model, grid, message):
    with pytest.raises(mda_jax.InputError, match=message):
        mda_jax.cross_validate(small, model, grid=grid, folds=2)


def test_a_tilde_is_the_home_folder(small, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    mda_jax.save_run(mda_jax.fit(small, two_steps, **QUICK), "~/run")
    mda_jax.cross_validate(small, two_steps, folds=2).write_table("~/table.md")
    assert (tmp_path / "run/manifest.json").exists() and (tmp_path / "table.md").exists()


def test_no_sentence_tells_a_function_of_held_out_pairs(small):
    def reader(train):
        assert not any(train.records.sentence)
        return two_steps(train)

    told = replace(small, records=small.records._replace(sentence=np.full(len(small.records.mirna), "miR-1", object)))
    assert "reader" in mda_jax.cross_validate(told, reader, folds=2).summary["models"]
