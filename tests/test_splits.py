from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import mda_jax
from mda_jax.data.records import Targets
from mda_jax.evaluation.experiment import Experiment
from mda_jax.evaluation.protocol import Protocol


def splits_of(data, **settings):
    experiment = Experiment.checked(data, [], Protocol(**settings), 0)
    return list(map(experiment.split, experiment.protocol.fold_ids))


@pytest.mark.parametrize("kind", ["pairs", "new_diseases", "new_mirnas"])
def test_every_cell_is_held_out_once_and_never_trained_on(small, kind):
    splits = splits_of(small, split=kind, repeats=2)
    np.testing.assert_array_equal(sum(split.positives.astype(int) for split in splits[:5]), small.known)
    np.testing.assert_array_equal(sum(split.negatives.astype(int) for split in splits[:5]), ~small.known)
    assert (splits[0].positives != splits[5].positives).any()
    for split in splits:
        np.testing.assert_array_equal(split.train.known, small.known & ~split.positives)
        assert not (split.candidates & split.train.known).any()


def test_ranking_leaves_out_a_mirna_without_training_pairs(small):
    untrained = [split.candidates[~split.train.known.any(axis=1)] for split in splits_of(small)]
    assert sum(map(len, untrained)) and not any(rows.any() for rows in untrained)


def test_inner_splits_never_see_the_first_outer_fold(small):
    outer = splits_of(small)[0]
    tested = {(small.mirnas[i], small.diseases[j]) for i, j in np.argwhere(outer.positives)}
    for inner in splits_of(small, inner=True):
        seen = {(inner.train.mirnas[i], inner.train.diseases[j]) for i, j in np.argwhere(inner.whole.known)}
        assert len(seen) == outer.train.known.sum() and not seen & tested


def test_loci_and_synonyms_are_held_out_together():
    mirnas = ["hsa-mir-16-1", "hsa-miR-16-5p", "hsa-mir-21", "hsa-mir-155", "hsa-mir-17"]
    diseases = ["Lung Neoplasms", "lung cancer", "Asthma", "Gout", "Stroke"]
    data = mda_jax.from_array(1 - np.eye(5), mirnas, diseases)
    for kind, axis in (("new_mirnas", 1), ("new_diseases", 0)):
        trained = np.array([split.train.known.any(axis) for split in splits_of(data, split=kind, folds=2)])
        assert (trained[:, 0] == trained[:, 1]).all() and trained[:, 0].sum() == 1


def test_time_split_by_hand():
    rows = [
        ("a", "x", 2001),
        ("b", "y", 2001),
        ("c", "x", 2002),
        ("a", "x", 2009),
        ("a", "y", 2009),
        ("late", "x", 2009),
    ]
    frame = pd.DataFrame([*rows, ("c", "y", None), ("c", "y", 2009)], columns=["mirna", "disease", "year"])
    [split] = splits_of(mda_jax.from_frame(frame), split="time", cut=2005)
    assert split.train.mirnas == ("a", "b", "c") and split.train.records.year.max() == 2002
    assert split.positives.tolist() == [[False, True], [False, False], [False, False]]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({}, "too few pairs"),
        ({"split": "time"}, "needs a PMID or year"),
        ({"split": "new_diseases"}, "only 2 distinct"),
        ({"split": "new_mirnas", "folds": 2}, "too small, too sparse"),
    ],
)
def test_an_unfit_table_gets_an_explanation(settings, cause):
    with pytest.raises(mda_jax.InputError, match=cause):
        splits_of(mda_jax.from_array(np.eye(2), ["a", "b"], ["x", "y"]), **settings)


@pytest.mark.parametrize(
    ("source", "protocol", "counts", "figures"),
    [
        ("hmdd32_full", {"split": "time", "cut": 28_000_000}, (15_390, 2_815), (0.069, 0.136, 607)),
        ("hmdd20", {"split": "huang2019"}, (5_430, 8_560), None),
    ],
)
def test_popularity_gives_the_reference_figures(public_data, source, protocol, counts, figures):
    data = mda_jax.load_dataset(source)
    [split] = splits_of(data, **protocol)
    assert (split.train.known.sum(), split.positives.sum()) == counts
    assert 0 < split.train.annotations.targets.pmid.max() <= protocol.get("cut", 24_000_000)
    result = mda_jax.cross_validate(data, "popularity", **protocol)
    ours = [result.mean("popularity", f"ranking.{metric}") for metric in ("aupr", "map", "hits20")]
    assert figures is None or ours == pytest.approx(figures, rel=0.005)


def test_huang2019_refuses_other_training_data(public_data, small):
    with pytest.raises(mda_jax.InputError, match=r"data\.source=hmdd20"):
        splits_of(small, split="huang2019")


def test_next_release_tests_only_new_pairs_among_shared_names(public_data):
    data = mda_jax.load_dataset("hmdd32_full")
    [split] = splits_of(data, split="next_release")
    extract = pd.read_csv(public_data / "hmdd40_subset/pairs.csv", header=None)
    column, later = data.diseases.index("Osteoarthritis"), set(extract[extract[1] == "Osteoarthritis"][0])
    found = {data.mirnas[row] for row in np.flatnonzero(split.positives[:, column])}
    assert split.train.known.sum() == 18_731 and 10 < len(found & later) <= len(found) < 2 * len(later)
    assert not (split.positives & data.known).any() and not split.candidates[data.mirnas.index("hsa-mir-30a")].any()


def test_targets_from_a_held_out_pairs_papers_are_hidden_too(small):
    pmids = 20_000_000 + np.arange(len(small.records.pmid))
    targets = Targets(small.records.mirna, np.full(len(pmids), "PTEN"), pmids)
    data = replace(
        small, records=small.records._replace(pmid=pmids), annotations=replace(small.annotations, targets=targets)
    )
    for split in splits_of(data):
        assert set(split.train.annotations.targets.pmid) == set(split.train.records.pmid) != set(pmids)
