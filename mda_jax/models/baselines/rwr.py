"""A random walk with restart from each disease, on both similarity layers and the pairs between them."""

from dataclasses import dataclass
from typing import NamedTuple

import jax
import numpy as np

from mda_jax.models.contract import Model, ModelDefinition, State, Training, no_fit
from mda_jax.models.similarities import neighbour_graphs
from mda_jax.nn.training import MOST_STEPS, Array
from mda_jax.settings import Settings, setting
from mda_jax.similarity.profiles import unit_rows


@dataclass(frozen=True)
class RwrSettings(Settings):
    neighbours: int = setting(10, "Edges from each entity to its most similar ones.", low=1)
    restart: float = setting(0.7, "The chance of going back to the start at each step.", low=0.01, high=0.99)
    steps: int = setting(10, "Steps of the walk.", low=1, high=MOST_STEPS)


class Walk(NamedTuple):
    transitions: Array  # (nodes, nodes), miRNAs first; column k is where a step from k leads.
    starts: Array  # (nodes, diseases)


def build(settings: RwrSettings) -> Model:
    def prepare(training: Training) -> Walk:
        mirna, disease = neighbour_graphs(training, settings.neighbours)
        pairs = training.labels.astype(np.float32)
        blocks = [list(map(unit_rows, row)) for row in ([mirna, pairs], [pairs.T, disease])]
        starts = np.eye(sum(pairs.shape), pairs.shape[1], -len(pairs), np.float32)
        return Walk(unit_rows(np.block(blocks)).T, starts)

    def score(_: State, walk: Walk) -> jax.Array:
        def step(_: jax.Array, at: jax.Array) -> jax.Array:
            return (1 - settings.restart) * walk.transitions @ at + settings.restart * walk.starts

        return jax.lax.fori_loop(0, settings.steps, step, walk.starts)[: -walk.starts.shape[1]]

    return Model(prepare, no_fit, score)


RWR = ModelDefinition("rwr", build, RwrSettings, grid={"restart": (0.02, 0.1, 0.3, 0.7)})
