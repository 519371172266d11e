"""Nested tuning: what it chooses, and what it never sees."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import mda_jax
from mda_jax.config import Config, make_config
from mda_jax.data.records import Records
from mda_jax.evaluation.experiment import Experiment, make_training
from mda_jax.evaluation.protocol import FoldId, Protocol
from mda_jax.evaluation.tuning import TuneSettings, candidates_of, tuned
from mda_jax.models.contract import Stages
from mda_jax.models.registry import MODELS

COMMAND = "--config=demo", "--config.model=knn,rls", "--config.protocol.folds=2"


def counting(train, sign=-1):
    return sign * np.outer(train.known.sum(axis=1) + 0.5, train.known.sum(axis=0) + 0.5)


def test_a_function_is_tuned_beside_our_models_and_refitted_with_its_choice(small):
    grid = {"counting.sign": [-1, 1], "knn.neighbours": [1, 9]}
    result = mda_jax.cross_validate(small, [counting, "knn"], grid=grid, folds=2)
    assert result.summary["chosen_settings"]["counting"] == [{"sign": 1}] * 2
    assert result.mean("counting", "novel.map") == result.mean("popularity", "novel.map")
    for fold, point in enumerate(result.summary["chosen_settings"]["knn"]):
        plain = mda_jax.cross_validate(small, "knn", settings={"knn": point}, folds=2)
        tuned_figure, figure = (own.summary["models"]["knn"]["novel"]["map"]["folds"][fold] for own in (result, plain))
        assert tuned_figure == figure
    assert "Settings chosen on training pairs" in repr(result)


@pytest.mark.parametrize("fold", range(3))
def test_a_folds_held_out_labels_change_neither_its_choice_nor_its_scores(small, fold):
    # Whole diseases are held out, so the same cells are held out whatever their labels.
    protocol, which = Protocol(split="new_diseases", folds=3), FoldId(0, fold)
    first = protocol.make_split(small, 0, which)
    held_out = first.positives | first.negatives
    kept = small.records.select(~held_out[small.records[:2]])
    flipped = replace(small, records=Records.joined([kept, Records.from_matrix(first.negatives)]))

    def run(data):
        knn = MODELS["knn"].configure()
        candidates = candidates_of([knn], [{"knn.neighbours": count} for count in (1, 2, 4, 8, 16)])
        experiment = tuned(Experiment(data, (knn,), protocol, 0), candidates, TuneSettings(folds=2))
        model = experiment.in_fold(knn, which).build()
        scores = model.score({}, model.prepare(make_training(experiment.split(which), protocol, 0, Stages())))
        return experiment.split(which).positives, experiment.choices["knn"][which].point, scores

    (labels, choice, scores), (other_labels, other_choice, other_scores) = run(small), run(flipped)
    assert (labels != other_labels)[held_out].all() and choice == other_choice
    np.testing.assert_array_equal(scores, other_scores)


@pytest.mark.parametrize("split", ["pairs", "time"])
def test_no_inner_training_has_a_pair_that_its_fold_holds_out(small, split):
    def named(data):
        return {(data.mirnas[row], data.diseases[column]) for row, column in np.argwhere(data.known)}

    def spy(train, unused):
        seen.append(named(train))
        return counting(train)

    seen, protocol = [], Protocol(split=split, folds=3)
    mda_jax.cross_validate(small, spy, grid={"spy.unused": [0]}, split=split, folds=3)
    trained = [named(protocol.make_split(small, 0, which).train) for which in protocol.fold_ids]
    inner, outer = seen[: -len(trained)], seen[-len(trained) :]
    assert outer == trained and [sum(own < pairs for own in inner) for pairs in trained] == [3] * len(trained)


def test_a_default_grid_does_not_depend_on_the_rivals():
    candidates = Config.read(make_config({"model": "cnnmda,nmf", "tune.grid": "default"})).candidates()
    assert {key for own in candidates["cnnmda"] for key in own.point} == {"left_weight"}
    assert [own.point for own in candidates["nmf"]] == [{"rank": rank} for rank in (8, 16, 32, 64)]


def test_a_tuned_run_records_its_choices_and_resumes(cli):
    assert cli(*COMMAND, "--config.tune.grid=default", "--workdir=run")[0] == 0
    before = json.loads(Path("run/metrics.json").read_text())
    assert [list(points[0]) for points in before["chosen_settings"].values()] == [["neighbours"], ["ridge"]]
    manifest = json.loads(Path("run/manifest.json").read_text())
    del manifest["files"]
    Path("run/unfinished.json").write_text(json.dumps(manifest))
    for lost in ("run/manifest.json", "run/metrics.json", min(Path("run/jobs").glob("inner-*"))):
        Path(lost).unlink()
    assert "71 of 72 jobs are already done" in cli(*COMMAND, "--config.tune.grid=default", "--workdir=run")[2]
    assert json.loads(Path("run/metrics.json").read_text()) == before


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["tune.grid=ease.ridge=1,2"], "no evaluated model takes"),
        (["tune.grid=knn.neighbours=0,1"], "knn.neighbours must be"),
        (["tune.grid=knn.neighbours"], "each with values"),
        (["tune.grid=default", "task=export"], "is for task=evaluate"),
        (["tune.grid=default", "protocol.features=all_known"], "leak-free"),
    ],
)
def test_a_grid_that_cannot_be_used_is_refused(cli, flags, message):
    status, _, errors = cli(*COMMAND, *(f"--config.{flag}" for flag in flags))
    assert status and message in errors
