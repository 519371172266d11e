"""Every setting with its default. The files in configs/ only override these."""

import ast
from collections.abc import Iterator, Mapping
from typing import Any

from ml_collections import ConfigDict

from mda_jax.errors import InputError, did_you_mean

CNNMDA_DISEASES = (
    "Breast Neoplasms",
    "Carcinoma, Hepatocellular",
    "Carcinoma, Renal Cell",
    "Carcinoma, Squamous Cell",
    "Colorectal Neoplasms",
    "Glioblastoma",
    "Heart Failure",
    "Leukemia, Myeloid, Acute",
    "Lung Neoplasms",
    "Melanoma",
    "Ovarian Neoplasms",
    "Pancreatic Neoplasms",
    "Prostatic Neoplasms",
    "Stomach Neoplasms",
    "Urinary Bladder Neoplasms",
)
FUSION_EVIDENCE = (
    "profiles",
    "names",
    "mesh",
    "mirbase",
    "targets",
    "papers",
    "recency",
    "supplied",
)

# "Open" marks a setting on which the paper is silent; its default was chosen on inner splits.
_DEFAULTS: dict[str, Any] = {
    "task": "evaluate",
    "model": "fusion",  # Several, separated by commas, are evaluated on identical splits.
    "seed": 0,
    "parallel": "auto",
    "devices": 0,  # CPU devices to emulate; 0 leaves it to JAX.
    "hosts": {"count": 1, "index": -1, "coordinator": "", "bind": ""},
    "data": {
        "source": "hmdd32_full",
        "sheet": "",
        "columns": dict.fromkeys(("mirna", "disease", "pmid", "year", "label", "causal", "mesh"), ""),
        "rows": "auto",
        "mirna_names": "",
        "disease_names": "",
        "annotations": ("mesh", "mirbase", "targets"),
        "mesh": "",
        "mirna_similarity": "",
        "disease_similarity": "",
        "phenotypes": "",
    },
    "protocol": {
        "split": "pairs",
        "features": "train_only",
        "negatives": "balanced",
        "folds": 5,
        "repeats": 1,
        "cut": 0,  # A PMID or a year; 0 holds out the latest fifth of the reports.
        "inner": False,  # Evaluate inside the training pairs, for choosing settings.
        "diseases": (),  # Those that get results of their own.
    },
    "predict": {"top": 50, "backtest": True, "evidence": ()},
    "score": {"folder": "", "name": "outside"},
    "sweep": {"grid": "", "metric": "balanced.auroc"},
    "dmfvae": {
        "easnn": True,
        "features": "both",
        "latent_size": 128,
        "embedding_size": 32,
        "vae": {
            "hidden_sizes": (256,),
            "steps": 500,
            "batch_size": 128,
            "learning_rate": 3e-3,
            "kl_weight": 0.5,
        },  # Open.
        "node2vec": {"p": 1.0, "q": 1.0, "walks": 15, "length": 20, "window": 1, "epochs": 1},  # Open.
        "layers": 1,
        "filters": 32,
        "kernel_width": 2,
        "pool_width": 2,
        "attention": True,
        "attention_size": 8,  # Open.
        "dense_size": 32,
        "dropout": 0.5,
        "steps": 400,  # Open, like the rest.
        "tile": 96,
        "learning_rate": 3e-2,
        "weight_decay": 0.0,
        "views": 5,
    },
    "cnnmda": {
        "nmf": {
            "alpha": 0.2,
            "beta": 0.2,
            "lambda_mirna": 0.2,
            "lambda_disease": 0.2,
            "rank": 32,  # Open, like the rest.
            "neighbours": 10,
            "max_steps": 300,
            "tolerance": 1e-4,
        },
        "filters": 30,
        "left_weight": 0.4,
        "phenotype_weight": 0.5,  # Open, like the rest.
        "activation": "relu",
        "steps": 400,
        "batch_size": 64,
        "learning_rate": 5e-3,
        "weight_decay": 3.0,
        "views": 5,
    },
    "fusion": {
        "evidence": FUSION_EVIDENCE,
        "objective": "auto",
        "views": 10,
        "hidden_share": 0.1,
        "forecast_share": 0.3,
        "cold_share": 0.05,
        "cold_vote_weight": 0.6,
        "examples": 200_000,
        "hidden_size": 32,
        "members": 1,
        "steps": 600,
        "batch_size": 512,
        "learning_rate": 1e-2,
        "weight_decay": 0.3,
        "dated_decay": 1.5,
        "undated_decay": 25.0,
        "trait_noise": 0.3,
        "ranking_weight": 1.0,
    },
    "knn": {"neighbours": 10},
    "rwr": {"neighbours": 10, "restart": 0.7, "steps": 10},
    "rls": {"ridge": 1.0},
    "recent": {"half_life": 0.15},
}

_QUICK = {
    "protocol.repeats": 1,
    "dmfvae.vae.steps": 20,
    "dmfvae.node2vec.walks": 2,
    "dmfvae.steps": 30,
    "dmfvae.views": 2,
    "cnnmda.nmf.max_steps": 20,
    "cnnmda.nmf.rank": 8,
    "cnnmda.filters": 4,
    "cnnmda.steps": 20,
    "cnnmda.views": 2,
    "fusion.views": 2,
    "fusion.examples": 20_000,
    "fusion.steps": 100,
}
_PAPER: dict[str, dict[str, Any]] = {
    # Features that have seen the test pairs pay the more, the longer they are trained.
    "dmfvae": {
        "protocol.features": "all_known",
        "protocol.repeats": 10,
        "dmfvae.vae.steps": 3000,
        "dmfvae.node2vec.walks": 40,
        "dmfvae.node2vec.epochs": 2,
        "dmfvae.steps": 1000,
        "dmfvae.learning_rate": 5e-2,
    },
    "cnnmda": {"protocol.features": "all_known", "cnnmda.learning_rate": 3e-2, "cnnmda.weight_decay": 0.0},
}


def make_config(overrides: Mapping[str, Any] | None = None, variant: str = "") -> ConfigDict:
    """The locked defaults with dotted `overrides`, then `variant`: `paper`, `quick` or `paper,quick`."""
    config = ConfigDict(_DEFAULTS).lock()
    override(config, overrides or {})
    for name in filter(None, variant.split(",")):
        paper = _PAPER.get(model_names(config)[0])
        if name not in ("paper", "quick") or (name == "paper" and paper is None):
            raise InputError(f"This config has no variant {name!r}. There is quick, and paper for the papers' models.")
        override(config, paper if name == "paper" and paper else _QUICK)
    return config


def model_names(config: ConfigDict) -> list[str]:
    return list(dict.fromkeys(name.strip() for name in config.model.split(",")))


def leaves(config: Mapping[str, Any] | ConfigDict, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Every setting under its dotted key."""
    for key, value in config.items():
        if isinstance(value, Mapping | ConfigDict):
            yield from leaves(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def override(config: ConfigDict, overrides: Mapping[str, Any]) -> None:
    """Set dotted keys in place. Text is converted to the setting's type."""
    defaults = dict(leaves(_DEFAULTS))
    for key, value in leaves(overrides):
        if key not in defaults:
            raise InputError(f"There is no setting {key!r}.{did_you_mean(key, defaults)}")
        config.update_from_flattened_dict({key: _convert(key, value, defaults[key])})


def _convert(key: str, value: Any, default: Any) -> Any:
    if isinstance(default, tuple):
        item = default[0] if default else ""
        items = _split(key, value) if isinstance(value, str) else value if isinstance(value, list | tuple) else [value]
        return tuple(_convert(key, each, item) for each in items)
    text = str(value).strip()
    try:
        if isinstance(default, bool):
            return {"true": True, "1": True, "false": False, "0": False}[text.lower()]
        return type(default)(text)
    except (KeyError, ValueError):
        kind = {bool: "true or false", int: "a whole number", float: "a number"}[type(default)]
        raise InputError(f"{key} must be {kind}, not {value!r}.") from None


def _split(key: str, text: str) -> list[Any]:
    """A Python tuple or list, or plain items. Names and paths hold commas, so theirs are split at `;`."""
    try:
        literal = ast.literal_eval(text)
    except (ValueError, SyntaxError):
        literal = None
    if isinstance(literal, list | tuple):
        return list(literal)
    separator = ";" if key in ("protocol.diseases", "predict.evidence") else ","
    return [item for item in text.split(separator) if item.strip()]
