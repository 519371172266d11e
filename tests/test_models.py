"""The suite that every model passes, and what is particular to each."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge

import mda_jax
from mda_jax.config import Config, make_config
from mda_jax.data.records import Records, Targets
from mda_jax.evaluation.experiment import make_training
from mda_jax.evaluation.metrics import auroc
from mda_jax.evaluation.protocol import FoldId, Protocol
from mda_jax.models.contract import Stages, Training
from mda_jax.models.fusion.votes import Side
from mda_jax.models.registry import MODELS
from mda_jax.parallel import Runner

every_model = pytest.mark.parametrize(
    "name", [pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in MODELS]
)
COUNTING = ("popularity", "recent")


def quick(name):
    return Config.read(make_config({"model": name}, "quick")).models[0].build()


@cache
def runner(name, mode):
    return Runner(quick(name), mode)


def scores(name, splits, mode="sequential", **protocol):
    model, seeds = quick(name), range(len(splits))
    trainings = (make_training(splits[seed], Protocol(**protocol), seed, Stages()) for seed in seeds)
    return np.array([model.total(own) for _, own in runner(name, mode)(seeds, list(map(model.prepare, trainings)))])


def fold_of(data, fold=0, **protocol):
    return Protocol(**protocol).make_split(data, 0, FoldId(0, fold))


def with_pairs(data, known):
    records = Records.from_matrix(known)
    return replace(data, records=records._replace(year=np.random.default_rng(1).integers(2005, 2020, known.sum())))


def held_out_auroc(name, data, folds):
    splits = [fold_of(data, fold) for fold in range(folds)]
    tested = [split.positives | split.negatives for split in splits]
    both = zip(scores(name, splits), tested, strict=True)
    return np.mean([auroc(data.known[cells], own[cells]) for own, cells in both])


def with_reports(data, kept, rows, columns, year):
    new = Records.of(rows, columns, year=np.full_like(rows, year), causal=rows % 2 == 0)
    return replace(data, records=Records.joined([data.records.select(kept), new]))


@every_model
def test_a_planted_signal_is_learned(name, small):
    """A third of the miRNAs and a third of the diseases have nearly all the pairs."""
    chances = np.where((np.arange(48)[:, None] % 3 == 0) & (np.arange(30) % 3 == 0), 0.9, 0.04)
    assert held_out_auroc(name, with_pairs(small, np.random.default_rng(0).random(small.shape) < chances), 2) > 0.7


@every_model
def test_communities_that_counting_cannot_see_are_learned(name):
    """Every entity has about as many pairs, within its own third. Nothing but the pairs shows the thirds."""
    together = np.arange(48)[:, None] % 3 == np.arange(30) % 3
    known = together & (np.random.default_rng(0).random(together.shape) < 0.8)
    data = with_pairs(mda_jax.from_array(known, *([f"n{at}" for at in range(n)] for n in known.shape)), known)
    longer = {"dmfvae.steps": 150, "dmfvae.tile": 24, "dmfvae.vae.steps": 100, "cnnmda.steps": 200, "cnnmda.filters": 8}
    longer["fusion.weight_decay"] = 0.001  # By default so small a table is held close to popularity.
    result = mda_jax.cross_validate(data, name, variant="quick", settings=longer, folds=3)
    figure = result.mean(name, "unbalanced.auroc")
    assert figure < 0.55 if name in COUNTING else figure > 0.75


@every_model
def test_changing_which_held_out_cells_are_positive_changes_no_score(name, small):
    first = fold_of(small, split="new_diseases")
    held_out = first.positives | first.negatives
    other = with_reports(small, ~held_out[small.records[:2]], *np.nonzero(first.negatives), year=2010)
    second = fold_of(other, split="new_diseases")
    assert (second.positives == first.negatives).all()
    np.testing.assert_array_equal(scores(name, [first]), scores(name, [second]))

    # The pairs split deals by label, so there the other labels are put behind the same training pairs.
    first = fold_of(small)
    other = with_reports(small, ~first.positives[small.records[:2]], *np.nonzero(first.negatives), year=2010)
    held_out = first.positives | first.negatives
    second = replace(
        first, whole=other, train=other.without(held_out), positives=first.negatives, negatives=first.positives
    )
    np.testing.assert_array_equal(scores(name, [first]), scores(name, [second]))
    if name not in (*COUNTING, "als"):  # These have no features to leak through.
        leaky = [scores(name, [split], features="all_known") for split in (first, second)]
        assert not np.array_equal(*leaky)


@every_model
def test_coin_flips_cannot_be_predicted(name, small):
    coins = with_pairs(small, np.random.default_rng(0).random(small.shape) < 0.5)
    assert held_out_auroc(name, coins, 5) == pytest.approx(0.5, abs=0.05)


def test_all_known_features_do_predict_coin_flips():
    coins = np.random.default_rng(0).random((60, 40)) < 0.15
    data = mda_jax.from_array(coins, [f"r{i}" for i in range(60)], [f"d{j}" for j in range(40)])
    settings = {"dmfvae": {"steps": 150, "tile": 32, "vae.steps": 300, "latent_size": 32, "views": 2}}
    honest, leaky = (
        mda_jax.cross_validate(data, "dmfvae", features=features, settings=settings)
        for features in ("train_only", "all_known")
    )
    assert honest.mean("dmfvae", "unbalanced.auroc") == pytest.approx(0.5, abs=0.05)
    assert leaky.mean("dmfvae", "unbalanced.auroc") > 0.6
    assert "visible to the features" in repr(leaky) and "visible" not in repr(honest)


@every_model
def test_empty_rows_and_columns_get_finite_scores(name, small):
    empty = np.zeros(small.shape, bool)
    empty[:4] = empty[:, :3] = True
    [own] = scores(name, [fold_of(small.without(empty))])
    assert own.shape == small.shape and np.isfinite(own).all() and own.std() > 0


@every_model
def test_parallel_modes_agree_and_repeat(name, small):
    splits = [fold_of(small, fold) for fold in range(2)]
    expected = scores(name, splits)
    np.testing.assert_array_equal(scores(name, splits), expected)
    for mode in ("vmap", "pmap"):
        assert np.abs(scores(name, splits, mode) - expected).mean() < 0.01 * expected.std()


@every_model
def test_nothing_after_the_cut_matters(name, small):
    rng = np.random.default_rng(0)
    old_targets = Targets(rng.integers(48, size=90), rng.choice(list("ABCDEFG"), 90), np.full(90, 20_000_100))
    dated = replace(
        small,
        records=small.records._replace(
            pmid=small.records.year * 10_000 + rng.integers(40, size=len(small.records.year)),
            year=0 * small.records.year,
        ),
    )

    def future(seed):
        rng = np.random.default_rng(seed)
        data = with_reports(dated, small.records.year <= 2018, *rng.integers(small.shape, size=(200, 2)).T, year=0)
        data = replace(
            data, records=data.records._replace(pmid=np.where(data.records.pmid, data.records.pmid, 30_000_000 + seed))
        )
        later = Targets(rng.integers(48, size=50), rng.choice(list("ABXYZ"), 50), np.full(50, 30_000_000))
        targets = Targets(*map(np.concatenate, zip(old_targets, later, strict=True)))
        return fold_of(
            replace(data, annotations=replace(data.annotations, targets=targets)), split="time", cut=20_189_999
        )

    first, second = future(1), future(2)
    assert (first.positives != second.positives).any() and len(first.train.annotations.targets.pmid)
    np.testing.assert_array_equal(scores(name, [first], split="time"), scores(name, [second], split="time"))


@pytest.mark.parametrize("name", ["dmfvae", "cnnmda", "nmf", "rwr"])
def test_a_saved_model_reproduces_its_scores_and_serves_a_new_disease(name, small, tmp_path):
    data = small.subset(np.ones(48, bool), np.arange(30) < 29)
    mda_jax.save_run(mda_jax.fit(data, name, variant="quick", settings={"predict.backtest": False}), tmp_path)
    saved = mda_jax.load_run(tmp_path)
    np.testing.assert_allclose(saved.rescore(), saved.scores, atol=1e-5)
    assert "no known miRNA" in mda_jax.rank(saved, small.diseases[-1]).notes[0]


@pytest.mark.xdist_group("fusion")
def test_fusion_beats_popularity_with_no_annotation_at_all():
    demo = mda_jax.load_dataset("demo")
    data = mda_jax.from_array(demo.known, [f"r{i}" for i in range(160)], [f"d{j}" for j in range(100)])
    result = mda_jax.cross_validate(data, "fusion", variant="quick", settings={"fusion.views": 5})
    assert result.mean("fusion", "ranking.map") > result.mean("popularity", "ranking.map")


@pytest.mark.xdist_group("fusion")
def test_fusion_forecasts_from_just_two_periods(small):
    two_periods = replace(small, records=small.records._replace(year=np.where(small.records.year > 2017, 2020, 2010)))
    prediction = mda_jax.fit(two_periods, variant="quick", settings={"predict.backtest": False})
    lately = small.records.grid(small.shape, np.where(small.records.year > 2017, 1, 0)).sum(axis=0)
    gain = np.log((lately + 1) / (small.known.sum(axis=0) + 1))
    assert np.corrcoef(prediction.contributions["recent activity"].mean(axis=0), gain)[0, 1] > 0.5
    assert np.corrcoef(prediction.fame, np.log1p(small.known.sum(axis=1)))[0, 1] > 0.7


@pytest.mark.xdist_group("fusion")
def test_fusion_learns_the_same_however_a_mirna_is_split_into_loci(small):
    frame = pd.DataFrame({"mirna": small.records.mirna + 1, "disease": np.array(small.diseases)[small.records.disease]})
    once = frame.assign(mirna=[f"hsa-mir-{number + 100}-1" for number in frame.mirna])
    twice = pd.concat([once, once[::2].assign(mirna=once.mirna[::2].str[:-1] + "2")])
    first, second = (mda_jax.fit(mda_jax.from_frame(own), variant="quick") for own in (once, twice))
    np.testing.assert_allclose(second.data.novelty.pooled(second.scores), first.scores, atol=1e-3)


def test_fusions_votes_by_hand():
    side = Side(np.array([[1, 0], [1, 1], [0, 0]]))
    kernel = np.array([[0, 0.5, 0.2], [0.5, 0, 0.8], [0.2, 0.8, 0]], "f")
    np.testing.assert_allclose(side.mean(kernel)[:, 2], np.sqrt([1 / 1.02, 0.8 / 1.02]), rtol=1e-6)
    np.testing.assert_allclose(side.best(kernel)[:, 2], 0.8, rtol=1e-4)
    relatives = sparse.csr_array([[0, 1, 0], [1, 0, 0], [0, 0, 0]])
    np.testing.assert_allclose(side.best_relative(relatives), [[1.5 / 4, 1.5 / 3, 0], [1.5 / 4, 0, 0]], rtol=1e-5)
    np.testing.assert_allclose(
        side.lift(kernel, 0)[:, 2], np.log([1 / 1.8 / (2.5 / 4), 0.8 / 1.8 / (1.5 / 4)]), atol=1e-5
    )


def baseline(name, data, **settings):
    model = MODELS[name].configure(**settings).build()
    return np.asarray(model.score({}, model.prepare(Training(data))))


def test_counting_baselines_by_hand():
    data = mda_jax.from_array([[1, 1], [1, 0], [0, 0]], list("abc"), list("xy"))
    np.testing.assert_allclose(baseline("popularity", data), np.outer([2.5, 1.5, 0.5], [2.5, 1.5]))
    dated = replace(data, records=data.records._replace(year=np.array([2001, 2002, 2003])))
    np.testing.assert_allclose(
        baseline("recent", dated, half_life=1 / 3), np.outer([1.25, 1.5, 0.5], [1.75, 1]), rtol=1e-6
    )


def test_random_walk_reaches_its_fixed_point(small):
    walk = quick("rwr").prepare(Training(small))
    np.testing.assert_allclose(walk.transitions.sum(axis=0), np.r_[small.known.any(axis=1), np.ones(30)], rtol=1e-5)
    expected = 0.7 * np.linalg.solve(np.eye(78) - 0.3 * walk.transitions, walk.starts)[:48]
    np.testing.assert_allclose(baseline("rwr", small), expected, atol=1e-5)


@pytest.mark.parametrize(("fill", "cause"), [(np.nan, "NaN"), (1.0, "same score")])
def test_useless_scores_are_a_failure(small, fill, cause):
    with pytest.raises(mda_jax.TrainingError, match=cause):
        mda_jax.cross_validate(small, lambda train: np.full(train.shape, fill))


def test_ease_is_a_ridge_regression_on_the_other_columns_and_rows(small):
    def regressed(known):
        others = (np.delete(known, at, axis=1) for at in range(known.shape[1]))
        fitted = zip(others, known.T, strict=True)
        return np.array([Ridge(7, fit_intercept=False).fit(x, y).predict(x) for x, y in fitted]).T

    known, settings = small.known.astype(float), {"ease.ridge": 7, "predict.backtest": False}
    expected = regressed(known) + regressed(known.T).T
    np.testing.assert_allclose(mda_jax.fit(small, "ease", settings=settings).scores, expected, atol=1e-4)


def test_als_ends_where_each_factor_is_a_weighted_ridge_regression(small):
    model = MODELS["als"].configure(rank=3, confidence=4, ridge=2, sweeps=300).build()
    [(state, own)] = Runner(model, "sequential")([0], [model.prepare(Training(small))])
    for known, solved, given in ((small.known, "mirnas", "diseases"), (small.known.T, "diseases", "mirnas")):
        expected = [Ridge(2, fit_intercept=False).fit(state[given], row * 1.0, 1 + 3 * row).coef_ for row in known]
        np.testing.assert_allclose(state[solved], expected, atol=2e-3)
    assert own.max() > 0.5


def test_lightgcn_averages_the_powers_of_the_normalised_graph(small):
    model = MODELS["lightgcn"].configure(layers=3, steps=5).build()
    [(state, own)] = Runner(model, "sequential")([0], [model.prepare(Training(small))])
    graph = np.block([[np.zeros((48, 48)), small.known], [small.known.T, np.zeros((30, 30))]])
    scale = np.diag(np.maximum(graph.sum(axis=0), 1) ** -0.5)
    smoothing = np.mean([np.linalg.matrix_power(scale @ graph @ scale, hops) for hops in range(4)], axis=0)
    embeddings = smoothing @ np.vstack([state["params"]["mirnas"], state["params"]["diseases"]])
    np.testing.assert_allclose(own, embeddings[:48] @ embeddings[48:].T, atol=1e-5)


def test_cnnmdas_right_tower_alone_is_saved_without_the_left_ones_rows(small, tmp_path):
    settings = {"cnnmda.towers": "right", "predict.backtest": False}
    mda_jax.save_run(mda_jax.fit(small, "cnnmda", variant="quick", settings=settings), tmp_path / "run")
    saved = mda_jax.load_run(tmp_path / "run")
    assert not any("left" in name for name in saved.weights())
    np.testing.assert_allclose(saved.rescore(), saved.scores, atol=1e-5)
