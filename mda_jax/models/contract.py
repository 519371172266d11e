"""What every model is: a host-side `prepare`, then pure `fit` and `score` that are mapped over folds."""

import threading
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import jax
import numpy as np

from mda_jax.data.dataset import Dataset, require_dates
from mda_jax.errors import TrainingError
from mda_jax.settings import Settings, leaves

Result = TypeVar("Result")
Inputs = Any  # A named tuple of arrays, with the same shapes in every fold.
State = dict[str, Any]  # Of arrays only, at any depth.
Weights = dict[str, np.ndarray]  # A fitted model's arrays, under their paths in its state and inputs.
Vectors = dict[str, tuple[np.ndarray, ...]]  # By kind: (miRNAs, size) and (diseases, size).


class Stages:
    """Results of slow steps, shared by the models and settings that see the same pairs."""

    def __init__(self) -> None:
        self._results: dict[Hashable, Any] = {}
        self._locks: dict[Hashable, threading.Lock] = {}

    def once(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """`key` must name the step and every setting that it depends on."""
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self._results:
                self._results[key] = compute()
        return self._results[key]


@dataclass(frozen=True, eq=False)
class Training:
    """All that a model is told. There is no field for held-out pairs."""

    data: Dataset
    seed: int = 0
    balanced: bool = True  # Give known and unknown pairs equal total weight.
    forecast: bool = False  # Score for later discoveries, rather than for gaps in today's table.
    # Only for `all_known` features: `data` then has every pair, and the loss may use just these cells.
    loss_mask: np.ndarray | None = None
    stages: Stages = field(default_factory=Stages)

    @property
    def labels(self) -> np.ndarray:
        """(miRNAs, diseases) bool: the pairs that may be used as positives."""
        return self.data.known if self.loss_mask is None else self.data.known & self.loss_mask


def no_fit(key: jax.Array, inputs: Inputs) -> State:
    return {}


class Model(NamedTuple):
    prepare: Callable[[Training], Inputs]
    fit: Callable[[jax.Array, Inputs], State]
    # (miRNAs, diseases); or (parts, miRNAs, diseases), whose sum under `weights` is the score.
    score: Callable[[State, Inputs], jax.Array]
    parts: tuple[str, ...] = ()
    weights: tuple[float, ...] = ()
    threshold: float | None = None  # The score that stands for a probability of 0.5, if there is one.
    # For a model that can score entities that it was not fitted on: the inputs that `score` needs.
    prepare_scoring: Callable[[Dataset], Inputs] | None = None
    embeddings: Callable[[Weights], Vectors] | None = None
    scoring_inputs: Callable[[Inputs], Inputs] = lambda inputs: inputs  # Those that a saved model must keep.
    on_host: bool = False  # Neither compiled nor mapped, and run in the caller's thread.

    def total(self, output: np.ndarray) -> np.ndarray:
        """The scores (miRNAs, diseases) from what `score` returned."""
        if not self.parts:
            return output
        return np.einsum("p,pmd->md", np.array(self.weights, np.float32), output)


class ModelDefinition(NamedTuple):
    """All that the rest of the code knows of a model. Registering one gives it config keys, flags and help."""

    name: str
    build: Callable[[Any], Model]  # From an instance of `settings`.
    settings: type[Settings] = Settings
    quick: Mapping[str, Any] = {}  # Config overrides that make it run in seconds.
    paper: Mapping[str, Any] = {}  # Those that follow its paper's protocol.
    grid: Mapping[str, Sequence[Any]] = {}  # What `tune.grid=default` chooses among, under its own keys.
    needs_dates: bool = False
    settings_key: str = ""  # Where its settings are in the config, if not under its name.

    @property
    def section(self) -> str:
        return self.settings_key or self.name

    def configure(self, **values: Any) -> "ConfiguredModel":
        """`values` are under the config's keys."""
        return ConfiguredModel(self, self.settings.from_dict(values, f"{self.section}."))


class ConfiguredModel(NamedTuple):
    definition: ModelDefinition
    settings: Settings

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def program(self) -> tuple[str, str]:
        """Equal for two settings under which the model computes the same output; its parts' weights may differ."""
        described = self.settings.describe()
        return self.name, repr([value for key, value in leaves(self.settings.to_dict()) if described[key].retrains])

    def build(self) -> Model:
        return self.definition.build(self.settings)

    def check_data(self, data: Dataset) -> None:
        if self.definition.needs_dates:
            require_dates(data, f"The model {self.name!r}")

    def check_scores(self, scores: np.ndarray) -> None:
        has_rate = "learning_rate" in self.settings.describe()
        check_scores(self.name, scores, f" Try a lower {self.definition.section}.learning_rate." if has_rate else "")


def check_scores(name: str, scores: np.ndarray, remedy: str = "") -> None:
    if not np.isfinite(scores).all():
        raise TrainingError(f"{name} failed: some scores are NaN or infinite, and all must be finite.{remedy}")
    if scores.min() == scores.max():
        raise TrainingError(f"{name} failed: it gave every pair the same score.{remedy}")
