"""The similarity-weighted votes of the nearest miRNAs, plus those of the nearest diseases."""

from dataclasses import dataclass

import numpy as np

from mda_jax.models.baselines.product import Factors, product_model
from mda_jax.models.contract import Model, ModelDefinition, Training
from mda_jax.models.similarities import neighbour_graphs
from mda_jax.settings import Settings, setting
from mda_jax.similarity.profiles import unit_rows


@dataclass(frozen=True)
class KnnSettings(Settings):
    neighbours: int = setting(10, "How many miRNAs, and how many diseases, vote.", low=1)


def build(settings: KnnSettings) -> Model:
    def factors(training: Training) -> Factors:
        graphs = neighbour_graphs(training, settings.neighbours)
        mirna, disease = (unit_rows(graph) for graph in graphs)
        return np.hstack([mirna, training.labels]), np.vstack([training.labels, disease.T])

    return product_model(factors)


KNN = ModelDefinition("knn", build, KnnSettings, grid={"neighbours": (5, 10, 20, 40, 80, 160)})
