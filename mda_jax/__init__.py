"""Predict miRNA-disease associations in JAX, and evaluate predictors without leaks."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mda_jax.analysis.answers import Shortlist, rank
    from mda_jax.analysis.enrichment import enrich
    from mda_jax.analysis.prediction import Prediction, load_run
    from mda_jax.api import Evaluation, cross_validate, fit, save_run
    from mda_jax.data.dataset import Dataset
    from mda_jax.errors import InputError, TrainingError
    from mda_jax.readers.loading import from_array, from_frame, load_dataset

__all__ = [
    "Dataset",
    "Evaluation",
    "InputError",
    "Prediction",
    "Shortlist",
    "TrainingError",
    "cross_validate",
    "enrich",
    "fit",
    "from_array",
    "from_frame",
    "load_dataset",
    "load_run",
    "rank",
    "save_run",
]
_HOMES = ("errors", "analysis.answers", "analysis.prediction", "analysis.enrichment", "readers.loading", "api")


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command line starts at once."""
    for home in _HOMES if name in __all__ else ():
        if hasattr(module := import_module(f"mda_jax.{home}"), name):
            return getattr(module, name)
    raise AttributeError(f"module 'mda_jax' has no attribute {name!r}")
