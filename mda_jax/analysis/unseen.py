"""Scoring a disease of the hierarchy that is not in the data."""

from dataclasses import replace

import numpy as np

from mda_jax.analysis.prediction import Prediction
from mda_jax.analysis.shortlist import standardised
from mda_jax.models.registry import MODELS, rebuild
from mda_jax.models.weights import output_from
from mda_jax.similarity.easnn import neighbour_mean
from mda_jax.similarity.relatedness import disease_relatedness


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
    return replace(prediction, data=data, scores=scores, contributions=parts, disease_relatedness=related)
