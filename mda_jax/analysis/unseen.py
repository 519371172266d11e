"""Scoring diseases of the hierarchy that are not in the data, from the saved data alone."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mda_jax.analysis.ordering import falling_order
from mda_jax.analysis.prediction import Prediction
from mda_jax.data.novelty import Status
from mda_jax.similarity.relatedness import relatedness_of_outsiders

_VOTE_GAIN, _SHRINKAGE = 1.3, 0.5


def with_diseases(prediction: Prediction, keys: Sequence[str]) -> Prediction:
    """The prediction with a further column for each. No column depends on the others that are added.

    The score is log popularity, plus the log of how much commoner a miRNA is among the related diseases' pairs
    than among all. On held-out diseases that orders miRNAs as well as fusion does.
    """
    old, data = prediction.data, prediction.data.with_diseases(keys)
    related, known = relatedness_of_outsiders(data, len(old.diseases)), old.novelty.known.astype(np.float32)
    columns = [own[0] for own in old.disease_identity.columns_of]
    votes, counts = known @ related[:, columns].T.astype(np.float32), known.sum(axis=1, keepdims=True) + 0.5
    usual = known.sum(axis=0) @ prediction.disease_relatedness[np.ix_(columns, columns)].astype(np.float32)
    shrinkage = _SHRINKAGE * usual.mean() + 1e-6  # log(0/0) if no disease is like another.
    lift = np.log((votes * counts.sum() / counts + shrinkage) / (votes.sum(axis=0) + shrinkage))
    # In half precision, so that the order of the sums above decides no place.
    parts = {"popularity": np.log(counts) + 0 * lift, "related diseases": _VOTE_GAIN * lift}
    parts = {name: part.astype(np.float16) for name, part in parts.items()}
    scores, groups = np.add(*parts.values(), dtype=np.float32), old.mirna_identity.groups

    def grown(grid: np.ndarray, more: np.ndarray) -> np.ndarray:
        return np.hstack([grid, more[groups].astype(grid.dtype)])

    names = prediction.contributions if parts.keys() <= prediction.contributions.keys() else {}
    chances = prediction.chances
    if chances is not None and prediction.unstudied_chances is not None:
        more = np.full(scores.shape, np.nan, np.float16)
        for at, order in enumerate(map(falling_order, scores.T)):
            mirnas = order[data.novelty.statuses(known.shape[1] + at)[order] == Status.NEW]
            more[mirnas, at] = prediction.unstudied_chances[: len(mirnas)]
        chances = grown(chances, more)
    return replace(
        prediction,
        data=data,
        scores=grown(prediction.scores, scores),
        chances=chances,
        contributions={name: grown(names[name], parts.get(name, 0 * scores)) for name in names},
        disease_relatedness=np.vstack([prediction.disease_relatedness, related]),
    )
