"""X Y' of CNNMDA's factorisation, without its towers. It reads the same settings."""

import jax

from mda_jax.models.contract import Model, ModelDefinition, State, Training
from mda_jax.models.factorisation import NmfSettings, nmf_problem
from mda_jax.models.similarities import training_similarities
from mda_jax.nn import nmf


def build(settings: NmfSettings) -> Model:
    def prepare(training: Training) -> nmf.Problem:
        return nmf_problem(settings, training.data.known, training_similarities(training))

    def fit(key: jax.Array, problem: nmf.Problem) -> State:
        start = nmf.initialise(key, problem, settings.rank)
        return nmf.converge(start, problem, settings.max_steps, settings.tolerance)[0]._asdict()

    return Model(prepare, fit, lambda state, _: state["x"] @ state["y"].T)


NMF = ModelDefinition("nmf", build, NmfSettings, grid={"rank": (4, 8, 16, 32)}, settings_key="cnnmda.nmf")
