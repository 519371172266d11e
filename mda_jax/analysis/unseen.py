"""Scoring a disease of the hierarchy that is not in the data."""

from dataclasses import replace

import numpy as np

from mda_jax.analysis.prediction import Prediction
from mda_jax.analysis.shortlist import standardised
from mda_jax.data.identity import best_of_groups
from mda_jax.data.novelty import Status
from mda_jax.models.registry import MODELS, rebuild
from mda_jax.models.weights import output_from
from mda_jax.similarity.easnn import neighbour_mean
from mda_jax.similarity.relatedness import disease_relatedness

_REFITTED = "This list is from a model that was refitted on the run's saved data, as its own weights are too old."


def with_disease(prediction: Prediction, key: str) -> Prediction:
    """The prediction with a last column for that disease.

    Fusion scores it as it would any disease with no known miRNA. The other models cannot, so it gets the
    mean of their standardised scores for the diseases near it in MeSH.
    """
    data = prediction.data.with_disease(key)
    related = disease_relatedness(data)
    if prediction.model in MODELS and (model := rebuild(prediction.model, prediction.settings)).prepare_scoring:
        output = output_from(model, prediction.weights(), data)[..., -1:]
        column, new = model.total(output), dict(zip(model.parts, output, strict=False))
        parts = {name: np.hstack([part, new[name]]) for name, part in prediction.contributions.items()}
    else:
        nearness = related[-1:, :-1].astype(np.float32) ** 2 + 1e-6  # With no neighbour, the mean of all.
        column, parts = neighbour_mean(nearness, standardised(prediction.scores).T).T, {}
    scores = np.hstack([prediction.scores, column])
    if prediction.is_refitted:
        data = replace(data, caveats=(*data.caveats, _REFITTED))
    grown = replace(prediction, data=data, scores=scores, contributions=parts, disease_relatedness=related)
    if prediction.chances is None or prediction.unstudied_chances is None:
        return grown
    groups, by_group = data.mirna_identity.groups, np.full(len(data.novelty.known), np.nan, np.float16)
    mirnas = np.argsort(-best_of_groups(column[:, 0], groups), kind="stable")
    mirnas = mirnas[data.novelty.statuses(data.disease_identity.groups[-1])[mirnas] == Status.NEW]
    by_group[mirnas] = prediction.unstudied_chances[: len(mirnas)]
    return replace(grown, chances=np.column_stack([prediction.chances, by_group[groups]]))
