"""Models by name."""

from collections.abc import Callable

import numpy as np
from ml_collections import ConfigDict, FrozenConfigDict

from mda_jax.errors import TrainingError
from mda_jax.models import baselines, cnnmda, dmfvae
from mda_jax.models.contract import Model
from mda_jax.models.fusion import model as fusion

BUILDERS: dict[str, Callable[[FrozenConfigDict], Model]] = {
    "fusion": fusion.build,
    "dmfvae": dmfvae.build,
    "cnnmda": cnnmda.build,
    "popularity": baselines.popularity,
    "recent": baselines.recent,
    "knn": baselines.knn,
    "rwr": baselines.rwr,
    "nmf": baselines.nmf,
    "rls": baselines.rls,
}


def settings_of(name: str, config: ConfigDict) -> FrozenConfigDict:
    return FrozenConfigDict(config.cnnmda.nmf if name == "nmf" else config.get(name, {}))


def build_model(name: str, config: ConfigDict) -> Model:
    return BUILDERS[name](settings_of(name, config))


def program_key(name: str, config: ConfigDict) -> tuple[str, str]:
    """Equal for two configs under which a model computes the same output; its parts' weights may differ."""
    return name, repr(
        {key: value for key, value in settings_of(name, config).to_dict().items() if key != "left_weight"}
    )


def check_scores(name: str, scores: np.ndarray) -> None:
    remedy = "" if name not in ("fusion", "dmfvae", "cnnmda") else f" Try a lower {name}.learning_rate."
    if not np.isfinite(scores).all():
        raise TrainingError(f"{name} failed: some scores are NaN or infinite, as when training diverges.{remedy}")
    if scores.min() == scores.max():
        raise TrainingError(f"{name} failed: it gave every pair the same score.{remedy}")
