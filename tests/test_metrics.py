import itertools

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as sk

from mda_jax.evaluation import metrics
from mda_jax.evaluation.protocol import FoldId, Protocol
from mda_jax.evaluation.resampling import disease_weights
from mda_jax.evaluation.summary import paired_t_test
from mda_jax.evaluation.views import metric_names, score_fold


@pytest.mark.parametrize("seed", range(12))
def test_metrics_match_scikit_learn_with_and_without_ties(seed):
    rng = np.random.default_rng(seed)
    labels = np.r_[True, False, rng.random(200) < 0.2]
    scores = np.round(rng.random(202) + 0.3 * labels, [0, 1, 9][seed % 3])
    assert metrics.auroc(labels, scores) == pytest.approx(sk.roc_auc_score(labels, scores))
    assert metrics.average_precision(labels, scores) == pytest.approx(sk.average_precision_score(labels, scores))
    ours = metrics.threshold_metrics(scores[labels], scores[~labels], 0.5)
    for name in ("accuracy", "precision", "recall", "f1"):
        assert ours[name] == pytest.approx(getattr(sk, f"{name}_score")(labels, scores >= 0.5))
    x = np.linspace(0, 1, 5001)
    area = np.trapezoid(metrics.Curve.of(scores[labels], scores[~labels]).roc_at(x), x)
    assert area == pytest.approx(sk.roc_auc_score(labels, scores), abs=1e-3)


@pytest.mark.parametrize("top", range(1, 8))
def test_hits_average_over_every_order_of_ties(top):
    labels, scores = np.array([1, 0, 1, 0, 1, 0]), np.array([3, 3, 2, 2, 2, 1])
    orders = [np.array(p)[np.argsort(-scores[list(p)], kind="stable")] for p in itertools.permutations(range(6))]
    assert metrics.hits(labels, scores, top) == pytest.approx(np.mean([labels[order[:top]].sum() for order in orders]))


def test_views_and_resamples_match_a_plain_computation(small):
    split = Protocol().make_split(small, 0, FoldId())
    scores = np.round(np.random.default_rng(0).random(small.shape) + 0.3 * split.positives, 1)
    result = score_fold(scores, split, 0, FoldId(), {"one": 3}, {})
    figures, cells = result.metrics, split.positives | split.negatives
    assert {f"{view}.{name}" for view in figures for name in figures[view]} == set(metric_names("diseases" in figures))
    assert figures["unbalanced"]["auroc"] == pytest.approx(sk.roc_auc_score(split.positives[cells], scores[cells]))
    columns = zip(split.positives.T, scores.T, split.candidates.T, strict=True)
    precisions = [sk.average_precision_score(y[kept], s[kept]) for y, s, kept in columns if y[kept].any()]
    assert figures["ranking"]["map"] == pytest.approx(np.mean(precisions))
    weights = np.broadcast_to(disease_weights(small.shape[1], 0)[:, 7], small.shape)[split.candidates]
    expected = sk.average_precision_score(
        split.positives[split.candidates], scores[split.candidates], sample_weight=weights
    )
    assert result.resampled["ranking"]["aupr"][7] == pytest.approx(expected, rel=1e-5)


def test_paired_t_test_matches_scipy():
    a, b = np.random.default_rng(0).random((2, 15))
    assert paired_t_test(a - b) == pytest.approx(stats.ttest_rel(a, b).pvalue)
    assert paired_t_test(a - a) is None
