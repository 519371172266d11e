"""Refusing an impossible config before any work is done."""

import math

from ml_collections import ConfigDict

from mda_jax.config import FUSION_EVIDENCE, leaves, model_names
from mda_jax.errors import InputError, did_you_mean

MODELS = ("fusion", "dmfvae", "cnnmda", "popularity", "recent", "knn", "rwr", "nmf", "rls")
_CHOICES = {
    "task": ("evaluate", "predict", "sweep", "export", "score"),
    "model": MODELS,
    "parallel": ("auto", "sequential", "threads", "vmap", "pmap"),
    "data.rows": ("auto", "mirnas", "diseases"),
    "data.annotations": ("mesh", "mirbase", "targets"),
    "protocol.split": ("pairs", "new_diseases", "new_mirnas", "time", "huang2019"),
    "protocol.features": ("train_only", "all_known"),
    "protocol.negatives": ("balanced", "all"),
    "dmfvae.features": ("both", "latent", "embedding"),
    "cnnmda.activation": ("relu", "leaky_relu", "tanh"),
    "fusion.objective": ("auto", "fill", "forecast"),
    "fusion.evidence": FUSION_EVIDENCE,
}
_TINY = 1e-12
# The lowest and highest value, by a setting's whole key or its last word. Any other number must be positive.
_RANGES = {
    "seed": (0, 2**31 - 1),
    "devices": (0, 1024),
    "hosts.index": (-1, math.inf),
    "protocol.cut": (0, math.inf),
    "protocol.folds": (2, 1000),
    "views": (1, 100),
    "dropout": (0, 0.99),
    "cnnmda.nmf.rank": (4, math.inf),
    "cnnmda.batch_size": (4, 4096),
    "dmfvae.node2vec.length": (2, 10_000),
    "fusion.examples": (1000, math.inf),
    "fusion.hidden_size": (4, math.inf),
    "fusion.cold_share": (0, 0.5),
    **dict.fromkeys(("hidden_share", "forecast_share"), (0.01, 0.9)),
    **dict.fromkeys(("left_weight", "phenotype_weight", "cold_vote_weight"), (0, 1)),
    "restart": (0.01, 0.99),
    **dict.fromkeys(
        (
            "weight_decay",
            "dated_decay",
            "undated_decay",
            "kl_weight",
            "trait_noise",
            "ranking_weight",
            "tolerance",
        ),
        (0, math.inf),
    ),
    **dict.fromkeys(("alpha", "beta", "lambda_mirna", "lambda_disease"), (0, math.inf)),
}


def validate(config: ConfigDict) -> None:
    for key, value in leaves(config):
        for item in model_names(config) if key == "model" else value if isinstance(value, tuple) else [value]:
            _check(key, item)
    protocol = config.protocol
    if protocol.features == "all_known" and (
        protocol.split in ("time", "huang2019") or config.task not in ("evaluate", "sweep")
    ):
        raise InputError("protocol.features=all_known only reproduces cross-validated figures. Use train_only here.")
    if protocol.inner and protocol.split == "huang2019":
        raise InputError("The huang2019 split has no inner split. Choose settings on protocol.split=time instead.")
    if config.task == "predict" and len(model_names(config)) > 1:
        raise InputError(f"task=predict trains one model, but model is {config.model!r}.")
    if config.task not in ("evaluate", "sweep") and config.hosts.count > 1:
        raise InputError(f"task={config.task} runs on one host.")
    if config.task == "score" and not config.score.folder:
        raise InputError("task=score needs score.folder: where the tables of scores are.")
    if config.hosts.index >= config.hosts.count:
        raise InputError(f"hosts.index is {config.hosts.index}, but hosts.count is {config.hosts.count}.")


def _check(key: str, value: object) -> None:
    if key in _CHOICES:
        if value not in _CHOICES[key]:
            hint = did_you_mean(str(value), _CHOICES[key])
            raise InputError(f"{key} cannot be {value!r}. It takes: {', '.join(_CHOICES[key])}.{hint}")
    elif isinstance(value, int | float) and not isinstance(value, bool):
        low, high = _RANGES.get(key) or _RANGES.get(key.rpartition(".")[2]) or (_TINY, math.inf)
        if not (low <= value <= high and math.isfinite(value)):
            allowed = "positive" if low == _TINY else f"at least {low}" if high == math.inf else f"from {low} to {high}"
            raise InputError(f"{key} must be {allowed}, not {value}.")
