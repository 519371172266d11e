"""X Y' of CNNMDA's factorisation, without its towers. It reads the same settings."""

import jax

from mda_jax.models.contract import Model, ModelDefinition, State, Training, Vectors, Weights
from mda_jax.models.factorisation import NmfSettings, nmf_matrices
from mda_jax.models.similarities import training_similarities
from mda_jax.nn import nmf


def build(settings: NmfSettings) -> Model:
    def prepare(training: Training) -> nmf.Problem:
        matrices = nmf_matrices(settings.neighbours, training.data.known, training_similarities(training))
        return nmf.with_sparse_copies(settings.problem(matrices))

    def fit(key: jax.Array, problem: nmf.Problem) -> State:
        start = nmf.initialise(key, problem, settings.rank)
        return nmf.converge(start, problem, settings.max_steps, settings.tolerance)[0]._asdict()

    def embeddings(weights: Weights) -> Vectors:
        return {"factors": (weights["state/x"], weights["state/y"])}

    return Model(prepare, fit, lambda state, _: state["x"] @ state["y"].T, embeddings=embeddings)


NMF = ModelDefinition("nmf", build, NmfSettings, grid={"rank": (8, 16, 32, 64)}, settings_key="cnnmda.nmf")
