"""Training a model on all known pairs."""

from collections.abc import Callable

import numpy as np
from threadpoolctl import threadpool_limits

from mda_jax.analysis.prediction import Prediction
from mda_jax.analysis.shortlist import standardised
from mda_jax.data.dataset import Dataset
from mda_jax.models.contract import ConfiguredModel, Model, Training
from mda_jax.models.weights import weights_of
from mda_jax.parallel import Runner
from mda_jax.similarity.relatedness import disease_relatedness, mirna_relatedness

Trainer = Callable[[Dataset], Prediction]


def make_trainer(configured: ConfiguredModel, seed: int, balanced: bool) -> Trainer:
    """A function that trains afresh on any data set, and compiles once for each shape."""
    model = configured.build()
    runner = Runner(model, "sequential")

    def train(data: Dataset) -> Prediction:
        with threadpool_limits(1, "blas"):
            inputs = model.prepare(Training(data, seed, balanced, forecast=True))
        [(state, output)] = runner([seed], [inputs])
        weights = weights_of(model, state, inputs)
        del inputs
        scores = model.total(output)
        configured.check_scores(scores)
        unknown = ~data.known
        return Prediction(
            data=data,
            model=configured.name,
            settings=configured.settings.to_dict(),
            scores=np.asfortranarray(scores),  # Lists are read a disease at a time.
            contributions=_contributions(model, output),
            fame=(standardised(scores) * unknown).sum(axis=1) / np.maximum(unknown.sum(axis=1), 1),
            mirna_relatedness=mirna_relatedness(data),
            disease_relatedness=disease_relatedness(data),
            weights=lambda: weights,
        )

    return train


def _contributions(model: Model, output: np.ndarray) -> dict[str, np.ndarray]:
    parts = zip(model.parts, model.weights, output, strict=False)
    return {name: (weight * part).astype(np.float16, order="F") for name, weight, part in parts if part.any()}
