"""The chance of each candidate, and what a list says to expect."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import mda_jax
from mda_jax.analysis import chance
from mda_jax.readers.simulate import simulate


@pytest.fixture(scope="module")
def literature():
    return simulate(300, 200, 12_000)


@pytest.fixture(scope="module")
def prediction(literature):
    return mda_jax.fit(literature.until(2018.9), "recent")


def test_chances_from_before_a_cut_foretell_the_hits_after_it(literature, prediction):
    lists = [mda_jax.rank(prediction, name).rows for name in literature.diseases]
    expected = np.array([sum(row["chance"] for row in rows) for rows in lists])
    found = np.array(
        [
            sum(literature.known[literature.mirnas.index(row["mirna"]), at] for row in rows)
            for at, rows in enumerate(lists)
        ]
    )
    studied = prediction.data.known.sum(axis=0) > 20
    for band in (studied, ~studied):
        assert 1 / 1.5 < expected[band].sum() / found[band].sum() < 1.5
    assert expected[studied].mean() > 2 * expected[~studied].mean()


def test_a_list_gives_falling_chances_and_their_sum(prediction):
    shortlist = mda_jax.rank(prediction, "Simulated disease 0007", top=30)
    chances, notes = [row["chance"] for row in shortlist.rows], " ".join(shortlist.notes)
    assert chances == sorted(chances, reverse=True) and 0 < chances[-1] < chances[0] < 1
    assert f"Expect about {sum(chances):.1f} of these 30" in notes and "not of being true" in notes
    assert "little more than the famous miRNAs" in notes
    assert all(
        row["chance"] is None
        for row in mda_jax.rank(prediction, "SIM0002", status="all", top=300).rows
        if row["status"] != "new"
    )


def test_a_disease_with_no_known_mirna_is_not_promised_the_others_hits(literature):
    prediction = mda_jax.fit(literature.subset(np.ones(300, bool), np.arange(200) < 150), "popularity")
    shortlist = mda_jax.rank(prediction, "Simulated disease 0180")
    assert 0 < sum(row["chance"] for row in shortlist.rows) < prediction.track_record.overall.score / 5
    assert "No list has been tested" in " ".join(shortlist.notes) and "Track record" not in " ".join(shortlist.notes)


def test_undated_data_gets_no_chance(small):
    undated = replace(small, records=small.records._replace(year=0 * small.records.year))
    shortlist = mda_jax.rank(mda_jax.fit(undated, "popularity"), small.diseases[0])
    assert {row["chance"] for row in shortlist.rows} == {None} and "Expect" not in " ".join(shortlist.notes)


def test_the_logistic_fit_matches_scikit_learn_and_scales_to_two_years():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(2000, 2))
    hits = rng.random(2000) < 1 / (1 + np.exp(1 - features @ [1, -0.5]))
    weights = chance._logistic(np.c_[np.ones(2000), features], hits, 1, places=1)
    reference = LogisticRegression(C=1 / 0.3).fit(features, hits)
    assert weights == pytest.approx([*reference.intercept_, *reference.coef_[0]], abs=0.01)
    assert chance.Calibration(weights, years=1).over_horizon(np.zeros(1)) == pytest.approx(0.75)
