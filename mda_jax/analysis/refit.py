"""Training again, for a saved run whose weights today's model cannot use."""

import logging
from collections.abc import Mapping
from typing import Any

from threadpoolctl import threadpool_limits

from mda_jax.data.dataset import Dataset
from mda_jax.models.contract import Training, Weights
from mda_jax.models.registry import rebuild
from mda_jax.models.weights import weights_of
from mda_jax.parallel import Runner

_log = logging.getLogger(__name__)


def refit(name: str, settings: Mapping[str, Any], data: Dataset, seed: int) -> Weights:
    _log.warning("Refitting %s on the run's saved data, as its weights are those of an earlier version.", name)
    model = rebuild(name, settings)
    with threadpool_limits(1, "blas"):
        inputs = model.prepare(Training(data, seed, forecast=True))
    [(state, _)] = Runner(model, "sequential")([seed], [inputs])
    return weights_of(model, state, inputs)
