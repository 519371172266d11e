"""From folds to the content of `metrics.json`: means, spreads and comparisons between models."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
from ml_collections import ConfigDict
from scipy.special import stdtr

from mda_jax.evaluation.views import FoldResult

LEAK_WARNING = "Held-out pairs were visible to the features (all_known): these figures only reproduce published ones."
Results = Mapping[str, Sequence[FoldResult]]


def summarise(results: Results, config: ConfigDict, release: str) -> dict[str, Any]:
    per_disease = {name: _spreads([fold["diseases"] for fold in folds]) for name, folds in results.items()}
    summary = {
        "data": release,
        "protocol": config.protocol.to_dict(),
        "models": {name: _spreads([fold["metrics"] for fold in folds]) for name, folds in results.items()},
        "versus_popularity": {
            name: _differences(folds, results["popularity"]) for name, folds in results.items() if name != "popularity"
        },
        "per_disease": per_disease,
        "paired_t_tests": _t_tests(per_disease),
    }
    return {"warning": LEAK_WARNING, **summary} if config.protocol.features == "all_known" else summary


def _spreads(folds: Sequence[Mapping[str, Mapping[str, float]]]) -> dict[str, dict[str, dict[str, Any]]]:
    """A group that a fold lacks, such as a disease with no held-out pair, is averaged over the others."""
    values: dict[str, dict[str, list[float]]] = {}
    for fold in folds:
        for group, metrics in fold.items():
            for metric, value in metrics.items():
                values.setdefault(group, {}).setdefault(metric, []).append(value)
    return {
        group: {
            metric: {"mean": float(np.mean(own)), "std": float(np.std(own)), "folds": own}
            for metric, own in metrics.items()
        }
        for group, metrics in values.items()
    }


def _differences(model: Sequence[FoldResult], baseline: Sequence[FoldResult]) -> dict[str, dict[str, float]]:
    """The ranking view's lead, with a 95% interval from resampling the diseases."""
    differences = {}
    for metric in model[0]["resampled"]:
        folds = list(zip(model, baseline, strict=True))
        lead = np.mean(
            [ours["metrics"]["ranking"][metric] - theirs["metrics"]["ranking"][metric] for ours, theirs in folds]
        )
        resampled = [np.subtract(ours["resampled"][metric], theirs["resampled"][metric]) for ours, theirs in folds]
        low, high = np.quantile(np.mean(resampled, axis=0), [0.025, 0.975])
        differences[metric] = {"difference": float(lead), "low": float(low), "high": float(high)}
    return differences


def paired_t_test(differences: np.ndarray) -> float | None:
    """The two-sided p-value; None where the differences (n,) do not vary."""
    if len(differences) < 2 or not np.ptp(differences):
        return None
    t = differences.mean() / differences.std(ddof=1) * np.sqrt(len(differences))
    return float(2 * stdtr(len(differences) - 1, -abs(t)))


def _t_tests(per_disease: Mapping[str, Mapping[str, Any]]) -> list[dict[str, Any]]:
    tests = []
    for (first, ours), (second, theirs) in combinations(per_disease.items(), 2):
        for metric in ("auroc", "aupr") if ours else ():
            differences = np.array([ours[name][metric]["mean"] - theirs[name][metric]["mean"] for name in ours])
            result = {"difference": float(differences.mean()), "p": paired_t_test(differences)}
            tests.append({"models": [first, second], "metric": metric, **result})
    return tests
