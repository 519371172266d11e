"""LightGCN (He et al. 2020): embeddings averaged over hops in the graph of pairs, trained with the BPR loss."""

from dataclasses import dataclass
from typing import NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np

from mda_jax.models.contract import Model, ModelDefinition, State, Training
from mda_jax.nn.training import MOST_BATCH, MOST_STEPS, MOST_UNITS, Array, Params, train
from mda_jax.settings import Settings, setting


@dataclass(frozen=True)
class LightGcnSettings(Settings):
    size: int = setting(32, "The length of each embedding.", low=1, high=MOST_UNITS)
    layers: int = setting(2, "Hops in the graph.", low=0, high=16)
    ridge: float = setting(0.01, "The penalty on the embeddings of a batch.", low=0)
    steps: int = setting(300, "Training steps.", low=1, high=MOST_STEPS)
    batch: int = setting(1024, "Known pairs in a step.", low=1, high=MOST_BATCH)
    learning_rate: float = setting(0.03, "Adam's peak rate.")


class Graph(NamedTuple):
    adjacency: Array  # (miRNAs, diseases), divided by the square roots of both degrees.
    running_count: Array  # (cells,): the positives up to each, for drawing one.


class LightGcn(nn.Module):
    size: int
    layers: int

    @nn.compact
    def __call__(self, adjacency: jax.Array) -> tuple[jax.Array, jax.Array]:
        """The miRNAs' embeddings (miRNAs, size) and the diseases' (diseases, size)."""
        mirnas, diseases = (
            [self.param(name, nn.initializers.normal(0.1), (count, self.size))]
            for name, count in zip(("mirnas", "diseases"), adjacency.shape, strict=True)
        )
        for hop in range(self.layers):
            mirnas.append(adjacency @ diseases[hop])
            diseases.append(adjacency.T @ mirnas[hop])
        return jnp.stack(mirnas).mean(axis=0), jnp.stack(diseases).mean(axis=0)


def prepare(training: Training) -> Graph:
    known = training.data.known.astype(np.float32)
    degrees = np.outer(known.sum(axis=1), known.sum(axis=0))
    return Graph(known / np.sqrt(np.maximum(degrees, 1)), np.cumsum(training.labels, dtype=np.int32))


def build(settings: LightGcnSettings) -> Model:
    network = LightGcn(settings.size, settings.layers)

    def fit(key: jax.Array, graph: Graph) -> State:
        def loss(params: Params, key: jax.Array, _: jax.Array) -> jax.Array:
            limits = jnp.array([graph.running_count[-1], *graph.adjacency.shape])[:, None]
            drawn, other_rows, other_columns = jax.random.randint(key, (3, settings.batch), 0, limits)
            rows, columns = jnp.divmod(jnp.searchsorted(graph.running_count, drawn + 1), graph.adjacency.shape[1])
            mirnas, diseases = network.apply({"params": params}, graph.adjacency)
            # A pair is set against another miRNA and another disease, so that scores compare along both sides.
            leads = [
                jnp.sum((mirnas[rows] - mirnas[other_rows]) * diseases[columns], axis=-1),
                jnp.sum(mirnas[rows] * (diseases[columns] - diseases[other_columns]), axis=-1),
            ]
            sizes = jnp.sum(params["mirnas"][rows] ** 2 + params["diseases"][columns] ** 2, axis=-1)
            return settings.ridge * sizes.mean() - nn.log_sigmoid(jnp.stack(leads)).mean()

        start = network.init(key, graph.adjacency)["params"]
        return {"params": train(key, start, loss, settings.steps, settings.learning_rate)[0]}

    def score(state: State, graph: Graph) -> jax.Array:
        mirnas, diseases = network.apply(state, graph.adjacency)
        return mirnas @ diseases.T

    return Model(prepare, fit, score)


LIGHTGCN = ModelDefinition(
    "lightgcn",
    build,
    LightGcnSettings,
    quick={"lightgcn.steps": 100, "lightgcn.batch": 128},
    grid={"layers": (2, 4), "ridge": (0.005, 0.03)},
)
