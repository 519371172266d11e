"""Predict miRNA-disease associations in JAX, and evaluate predictors without leaks."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mda_jax.analysis.answers import Shortlist, rank
    from mda_jax.analysis.enrichment import enrich
    from mda_jax.analysis.explanation import explain
    from mda_jax.analysis.methods import methods
    from mda_jax.analysis.panels import panel
    from mda_jax.analysis.prediction import Prediction, load_run
    from mda_jax.analysis.reports import known
    from mda_jax.analysis.screens import prioritise
    from mda_jax.api import cross_validate, embeddings, fit, save_run
    from mda_jax.data.dataset import Dataset
    from mda_jax.errors import InputError, TrainingError
    from mda_jax.readers.loading import from_array, from_frame, load_dataset
    from mda_jax.report.evaluation import Evaluation, compare
    from mda_jax.report.figures import plot_shortlist
    from mda_jax.tasks.default_run import default_run

__all__ = [
    "Dataset",
    "Evaluation",
    "InputError",
    "Prediction",
    "Shortlist",
    "TrainingError",
    "compare",
    "cross_validate",
    "default_run",
    "embeddings",
    "enrich",
    "explain",
    "fit",
    "from_array",
    "from_frame",
    "known",
    "load_dataset",
    "load_run",
    "methods",
    "panel",
    "plot_shortlist",
    "prioritise",
    "rank",
    "save_run",
]
# The slowest to import come last.
_HOMES = (
    "errors",
    *(
        f"analysis.{name}"
        for name in ("prediction", "answers", "enrichment", "reports", "explanation", "panels", "screens", "methods")
    ),
    *("tasks.default_run", "readers.loading", "report.figures", "report.evaluation", "api"),
)


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command line starts at once."""
    for home in _HOMES if name in __all__ else ():
        if hasattr(module := import_module(f"mda_jax.{home}"), name):
            return getattr(module, name)
    raise AttributeError(f"module 'mda_jax' has no attribute {name!r}")
