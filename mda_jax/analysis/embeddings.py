"""The vectors that a fitted model has for each miRNA and disease."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mda_jax.analysis.prediction import Prediction
from mda_jax.errors import InputError
from mda_jax.models.contract import Model, Vectors, Weights
from mda_jax.models.registry import MODELS, rebuild


class Embedding(NamedTuple):
    mirnas: tuple[str, ...]
    mirna_vectors: np.ndarray  # (miRNAs, size)
    diseases: tuple[str, ...]
    disease_vectors: np.ndarray  # (diseases, size)


def reader_of(name: str, model: Model | None) -> Callable[[Weights], Vectors]:
    if model is None or model.embeddings is None:
        raise InputError(f"{name} has no embeddings. Use dmfvae, cnnmda or nmf.")
    return model.embeddings


def embeddings_of(prediction: Prediction) -> dict[str, Embedding]:
    name = prediction.model
    read = reader_of(name, rebuild(name, prediction.settings) if name in MODELS else None)
    data = prediction.data
    vectors = read(prediction.weights())
    return {kind: Embedding(data.mirnas, rows, data.diseases, columns) for kind, (rows, columns) in vectors.items()}
