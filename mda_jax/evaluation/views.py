"""From one fold's scores to its figures in every view."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from mda_jax.evaluation.exchange import unique_names
from mda_jax.evaluation.metrics import Curve, threshold_metrics
from mda_jax.evaluation.protocol import FoldId
from mda_jax.evaluation.resampling import disease_weights, resampled_precision
from mda_jax.evaluation.splits.contract import Split

RECALL_TOPS = tuple(range(30, 241, 30))
CURVE_POINTS = np.linspace(0, 1, 201)
_TOPS = (20, *RECALL_TOPS)
_RECALLS = [f"recall@{top}" for top in _TOPS]

Figures = dict[str, dict[str, float]]  # By view or disease, then by metric.


class FoldResult(NamedTuple):
    metrics: Figures
    diseases: Figures
    resampled: dict[str, dict[str, list[float]]]  # By view and metric: its value in each resample of the diseases.
    curves: dict[str, dict[str, list[float]]]  # By view: `roc` and `pr` at CURVE_POINTS.
    precisions: Figures  # By view and disease: its average precision.
    split: str  # Equal for two folds with the same training data and the same test.


class Lists(NamedTuple):
    """A list of candidates for each disease. Each field is (miRNAs, diseases)."""

    scores: np.ndarray
    positives: np.ndarray
    negatives: np.ndarray


def metric_names(with_diseases: bool) -> list[str]:
    """Every `view.metric` that all models get."""
    ranked = ["map", "hits20", *_RECALLS]
    extra = {"balanced": [], "unbalanced": [], "ranking": ranked, "novel": ranked}
    extra |= {"diseases": _RECALLS[1:]} if with_diseases else {}
    return [f"{view}.{metric}" for view, own in extra.items() for metric in ("auroc", "aupr", *own)]


def novel_lists(scores: np.ndarray, split: Split) -> Lists:
    """What a default shortlist made from the training data may offer, with each miRNA and disease once."""
    novelty = split.train.novelty
    offered, found = novelty.pooled(split.candidates) & novelty.is_new, novelty.pooled(split.positives)
    return Lists(novelty.pooled(np.where(split.candidates, scores, -np.inf)), offered & found, offered & ~found)


def score_fold(
    scores: np.ndarray,
    split: Split,
    seed: int,
    which: FoldId,
    diseases: Mapping[str, int],
    thresholds: Mapping[str, float],
) -> FoldResult:
    """`scores` is (miRNAs, diseases). `thresholds` gives the views that also get accuracy and the like."""
    novel, names = novel_lists(scores, split), unique_names(split.train.diseases)
    result = FoldResult({}, {}, {}, {}, {}, _fingerprint(split, novel))

    def add_view(view: str, positive: np.ndarray, negative: np.ndarray) -> Curve:
        curve = Curve.of(positive, negative)
        result.metrics[view] = {"auroc": curve.auroc, "aupr": curve.average_precision}
        result.curves[view] = {
            "roc": curve.roc_at(CURVE_POINTS).tolist(),
            "pr": curve.precision_at(CURVE_POINTS).tolist(),
        }
        if view in thresholds:
            result.metrics[view] |= threshold_metrics(positive, negative, thresholds[view])
        return curve

    def add_lists(view: str, lists: Lists, names: Sequence[str]) -> Figures:
        curve = add_view(view, lists.scores[lists.positives], lists.scores[lists.negatives])
        rows = {at: _disease_metrics(lists, at) for at in np.flatnonzero(lists.positives.any(axis=0)).tolist()}
        precisions, hits = (np.array([row[key] for row in rows.values()]) for key in ("aupr", "hits20"))
        result.metrics[view] |= {"map": float(precisions.mean()), "hits20": float(hits.sum())}
        result.metrics[view] |= _means(list(rows.values()), _RECALLS)
        result.precisions[view] = {names[at]: row["aupr"] for at, row in rows.items()}
        weights = disease_weights(lists.scores.shape[1], seed)
        tested = weights[list(rows)]
        result.resampled[view] = {
            "aupr": resampled_precision(curve, *lists, weights).tolist(),
            "map": (precisions @ tested / np.maximum(tested.sum(axis=0), 1)).tolist(),
            "hits20": (hits @ tested).tolist(),
        }
        return {name: rows[at] for name, at in diseases.items() if "auroc" in rows.get(at, ())}

    positive, negative = scores[split.positives], scores[split.negatives]
    rng = np.random.default_rng([seed, *which, 1])
    add_view(
        "balanced", positive, negative[rng.choice(len(negative), min(len(positive), len(negative)), replace=False)]
    )
    add_view("unbalanced", positive, negative)
    ranking = Lists(scores, split.candidates & split.positives, split.candidates & ~split.positives)
    result.diseases.update(add_lists("ranking", ranking, names))
    if novel.positives.any() and novel.negatives.any():
        add_lists("novel", novel, [names[columns[0]] for columns in split.train.disease_identity.columns_of])
    if result.diseases:
        result.metrics["diseases"] = _means(list(result.diseases.values()), ["auroc", "aupr", *_RECALLS[1:]])
    return result


def _fingerprint(split: Split, novel: Lists) -> str:
    train = split.train
    digest = hashlib.sha256(repr((train.mirnas, train.diseases)).encode())
    for mask in (split.positives, split.negatives, split.candidates, novel.positives, novel.negatives):
        digest.update(np.packbits(mask).tobytes())
    reports = np.array(train.records[:5], np.int64)
    digest.update(reports[:, np.lexsort(reports)].tobytes())
    return digest.hexdigest()


def _disease_metrics(lists: Lists, column: int) -> dict[str, float]:
    scores, positives, negatives = (own[:, column] for own in lists)
    curve = Curve.of(scores[positives], scores[negatives])
    hits = curve.hits(_TOPS)
    row = {"aupr": curve.average_precision, "hits20": float(hits[0])}
    if curve.n_negatives:
        row["auroc"] = curve.auroc
    return row | dict(zip(_RECALLS, (hits / curve.positives.sum()).tolist(), strict=True))


def _means(rows: list[dict[str, float]], keys: list[str]) -> dict[str, float]:
    return {key: float(np.mean([row[key] for row in rows])) for key in keys}
