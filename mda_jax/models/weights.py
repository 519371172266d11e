"""A fitted model's weights as named arrays, and scoring with them again."""

from collections import namedtuple
from typing import Any

import numpy as np
from flax.serialization import to_state_dict
from flax.traverse_util import flatten_dict, unflatten_dict
from threadpoolctl import threadpool_limits

from mda_jax import compilation
from mda_jax.data.dataset import Dataset
from mda_jax.models.contract import Inputs, Model, State, Weights


def weights_of(model: Model, state: State, inputs: Inputs) -> Weights:
    """A model that cannot score afresh keeps its inputs too, since its state fits no others."""
    if model.on_host:
        return {}
    kept = {"state": state} if model.prepare_scoring else {"state": state, "inputs": model.scoring_inputs(inputs)}
    return {name: np.asarray(leaf) for name, leaf in flatten_dict(to_state_dict(kept), sep="/").items()}


def output_from(model: Model, weights: Weights, data: Dataset) -> np.ndarray:
    """What `model.score` returns for saved weights."""
    saved = unflatten_dict(weights, sep="/")
    with threadpool_limits(1, "blas"):
        inputs = model.prepare_scoring(data) if model.prepare_scoring else _as_tuples(saved.get("inputs", {}))
    return np.asarray(compilation.jit(model.score)(saved.get("state", {}), inputs))


def _as_tuples(tree: Any) -> Any:
    """Undo `to_state_dict`, which turns tuples into dictionaries. Flax's own inverse needs an example to copy."""
    if not isinstance(tree, dict):
        return tree
    branches = list(map(_as_tuples, tree.values()))
    return tuple(branches) if "0" in tree else namedtuple("Inputs", tree)(*branches)  # type: ignore[misc]
