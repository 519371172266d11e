"""Training a model on all known pairs, and using it again. The one part of the analysis that needs JAX."""

import logging
from collections import namedtuple
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import jax
import numpy as np
from flax.traverse_util import flatten_dict, unflatten_dict
from ml_collections import ConfigDict, FrozenConfigDict
from threadpoolctl import threadpool_limits

from mda_jax.analysis.evidence import Evidence
from mda_jax.analysis.prediction import Prediction
from mda_jax.analysis.shortlist import Ranker, standardised
from mda_jax.data.dataset import Dataset
from mda_jax.errors import InputError
from mda_jax.evaluation.splits import default_cut, make_split
from mda_jax.models.contract import Inputs, Model, State, Training
from mda_jax.models.registry import BUILDERS, build_model, check_scores, settings_of
from mda_jax.parallel import Runner
from mda_jax.similarity.easnn import neighbour_mean
from mda_jax.similarity.integrated import refuse_label_made
from mda_jax.similarity.relatedness import disease_relatedness, mirna_relatedness

_log = logging.getLogger(__name__)
_BACKTEST_TOP = 20


def fit(data: Dataset, config: ConfigDict, evidence: Sequence[Evidence] = ()) -> Prediction:
    refuse_label_made(data)  # It would mislead both the training and the look back.
    name = config.model
    model = build_model(name, config)
    runner = Runner(model, "sequential")

    def train(data: Dataset) -> Prediction:
        with threadpool_limits(1, "blas"):
            inputs = model.prepare(Training(data, config.seed, config.protocol.negatives == "balanced", forecast=True))
        [(state, output)] = runner([config.seed], [inputs])
        weights = _flatten(state, None if model.prepare_scoring else inputs)
        del inputs
        scores = model.total(output)
        check_scores(name, scores)
        unknown = ~data.known
        fame = (standardised(scores) * unknown).sum(axis=1) / np.maximum(unknown.sum(axis=1), 1)
        settings = settings_of(name, config).to_dict()
        related = mirna_relatedness(data), disease_relatedness(data)
        parts = _contributions(model, output)
        return Prediction(data, name, settings, scores, parts, fame, *related, tuple(evidence), None, lambda: weights)

    track_record = None
    if config.predict.backtest and data.is_dated:
        protocol = ConfigDict({"split": "time", "cut": config.protocol.cut or default_cut(data), "inner": False})
        _log.info("Looking back: training %s on the reports up to %s; this includes compilation", name, protocol.cut)
        try:
            split = make_split(data, protocol, config.seed, 0, 0)
            track_record = {"cut": protocol.cut, **_hit_rates(train(split.train), split.positives)}
        except InputError as error:
            if config.protocol.cut:
                raise
            _log.info("No look back is possible: %s", error)
    _log.info("Training %s on all %s pairs; this includes compilation", name, f"{data.known.sum():,}")
    return replace(train(data), track_record=track_record)


def _hit_rates(earlier: Prediction, later: np.ndarray) -> dict[str, float]:
    """The share of each top 20, as `rank` would have given it, that is in `later` (miRNAs, diseases)."""
    ranker = Ranker(earlier)
    active = np.flatnonzero(later.any(axis=0)).tolist()
    rates = {"diseases": len(active), "all_diseases": later.shape[1]}
    for order in ("score", "specificity", "popularity"):
        hits = np.concatenate([later[ranker.ordered(column, order)[:_BACKTEST_TOP], column] for column in active])
        rates[order] = float(hits.mean()) if len(hits) else 0.0
    return {
        **rates,
        "chance": float(np.mean(later.sum(axis=0)[active] / (~earlier.data.known).sum(axis=0)[active])),
    }


def _contributions(model: Model, output: np.ndarray) -> dict[str, np.ndarray]:
    parts = zip(model.parts, model.weights, output, strict=False)
    return {name: (weight * part).astype(np.float16) for name, weight, part in parts if part.any()}


def _flatten(state: State, inputs: Inputs | None) -> dict[str, np.ndarray]:
    """A model that cannot score afresh keeps its inputs too, since its state fits no others."""
    return flatten_dict({"state": state, "inputs": {} if inputs is None else _as_dicts(inputs)}, sep="/")


def _as_dicts(tree: Any) -> Any:
    if not isinstance(tree, tuple):
        return np.asarray(tree)
    names = getattr(tree, "_fields", map(str, range(len(tree))))
    return {name: _as_dicts(branch) for name, branch in zip(names, tree, strict=True)}


def _as_tuples(tree: Any) -> Any:
    if not isinstance(tree, dict):
        return tree
    branches = list(map(_as_tuples, tree.values()))
    return tuple(branches) if "0" in tree else namedtuple("Inputs", tree)(*branches)  # type: ignore[misc]


def _output(prediction: Prediction, data: Dataset) -> tuple[Model, np.ndarray]:
    model = BUILDERS[prediction.model](FrozenConfigDict(prediction.settings))
    saved = unflatten_dict(prediction.weights(), sep="/")
    with threadpool_limits(1, "blas"):
        inputs = model.prepare_scoring(data) if model.prepare_scoring else _as_tuples(saved["inputs"])
    with jax.default_matmul_precision("float32"):
        return model, np.asarray(jax.jit(model.score)(saved.get("state", {}), inputs))


def rescore(prediction: Prediction) -> np.ndarray:
    model, output = _output(prediction, prediction.data)
    return model.total(output)


def with_disease(prediction: Prediction, descriptor: str) -> Prediction:
    """The prediction with a last column for a MeSH disease outside the data.

    Fusion scores it as it would any disease with no known miRNA. The other models cannot, so it gets the
    mean of their standardised scores for the diseases near it in MeSH.
    """
    data = prediction.data.with_disease(descriptor)
    related = disease_relatedness(data)
    if BUILDERS[prediction.model](FrozenConfigDict(prediction.settings)).prepare_scoring:
        model, output = _output(prediction, data)
        column = model.total(output[..., -1:])
        new = dict(zip(model.parts, output[..., -1:], strict=True))
        parts = {name: np.hstack([part, new[name]]) for name, part in prediction.contributions.items()}
    else:
        nearness = related[-1:, :-1].astype(np.float32) ** 2 + 1e-6  # With no neighbour, the mean of all.
        column, parts = neighbour_mean(nearness, standardised(prediction.scores).T).T, {}
    scores = np.hstack([prediction.scores, column])
    return replace(prediction, data=data, scores=scores, contributions=parts, disease_relatedness=related)
