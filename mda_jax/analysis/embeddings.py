"""The vectors that a fitted model has for each miRNA and disease."""

from typing import NamedTuple

import numpy as np

from mda_jax.analysis.prediction import Prediction
from mda_jax.errors import InputError
from mda_jax.models.registry import MODELS, rebuild


class Embedding(NamedTuple):
    mirnas: tuple[str, ...]
    mirna_vectors: np.ndarray  # (miRNAs, size)
    diseases: tuple[str, ...]
    disease_vectors: np.ndarray  # (diseases, size)


def embeddings_of(prediction: Prediction) -> dict[str, Embedding]:
    read = prediction.model in MODELS and rebuild(prediction.model, prediction.settings).embeddings
    if not read:
        raise InputError(f"{prediction.model} has no embeddings. Use dmfvae, cnnmda or nmf.")
    data = prediction.data
    vectors = read(prediction.weights())
    return {kind: Embedding(data.mirnas, rows, data.diseases, columns) for kind, (rows, columns) in vectors.items()}
