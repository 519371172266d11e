"""The config: the run's own settings, and a section for each registered model.

Config files and flags edit an ml-collections ConfigDict, made by `make_config`. `Config.read` checks one and
gives the typed settings that the rest of the code uses.
"""

from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from flax.traverse_util import unflatten_dict
from ml_collections import ConfigDict

from mda_jax.analysis.evidence_files import DATABASES
from mda_jax.data.dataset import Dataset
from mda_jax.errors import InputError
from mda_jax.evaluation.experiment import Experiment
from mda_jax.evaluation.protocol import CNNMDA_DISEASES, ONLY_REPRODUCES, Protocol
from mda_jax.evaluation.tuning import Candidates, TuneSettings, candidates_of, default_candidates
from mda_jax.grids import Point, grid_points
from mda_jax.models.contract import ConfiguredModel
from mda_jax.models.fusion.settings import FEATURE_GROUPS as FUSION_EVIDENCE
from mda_jax.models.registry import MODELS
from mda_jax.parallel import MODES, HostSettings
from mda_jax.readers.settings import DataSettings
from mda_jax.settings import Setting, Settings, leaves, refuse_unknown_keys, section, setting

__all__ = ["CNNMDA_DISEASES", "FUSION_EVIDENCE", "Config", "all_settings", "make_config", "override"]


@dataclass(frozen=True)
class PredictSettings(Settings):
    top: int = setting(50, "Candidates for each disease in candidates.tsv.", low=1)
    backtest: bool = setting(True, "Also train on earlier reports, to measure a track record.")
    evidence: tuple[str, ...] = setting((), "Tables of your own pairs, to check candidates against.", separator=";")
    databases: tuple[str, ...] = setting(tuple(DATABASES), "Public databases to check them against.", choices=DATABASES)


@dataclass(frozen=True)
class ScoreSettings(Settings):
    folder: str = setting("", "Where the tables of an outside model's scores are.")
    name: str = setting("outside", "What to call the model of a column named score.")


@dataclass(frozen=True)
class SweepSettings(Settings):
    grid: str = setting("", "Settings and their values, as in 'dmfvae.filters=16,32; seed=0,1'.")
    metric: str = setting("balanced.auroc", "The view and metric to plot.")


@dataclass(frozen=True)
class Config(Settings):
    task: str = setting(
        "evaluate", "What to do.", choices=("evaluate", "predict", "sweep", "export", "score", "panels")
    )
    model: str = setting("fusion", "A model; or several, separated by commas, to evaluate on identical splits.")
    seed: int = setting(0, "Decides the splits and all training.", low=0, high=2**31 - 1)
    parallel: str = setting("auto", "How jobs run side by side.", choices=MODES)
    devices: int = setting(0, "CPU devices to emulate; 0 leaves it to JAX.", low=0, high=1024)
    hosts: HostSettings = field(default_factory=HostSettings)
    data: DataSettings = field(default_factory=DataSettings)
    protocol: Protocol = field(default_factory=Protocol)
    predict: PredictSettings = field(default_factory=PredictSettings)
    score: ScoreSettings = field(default_factory=ScoreSettings)
    sweep: SweepSettings = field(default_factory=SweepSettings)
    tune: TuneSettings = field(default_factory=TuneSettings)
    model_settings: Mapping[str, Settings] = field(default_factory=dict)  # Of every registered model, by name.

    @classmethod
    def read(cls, config: ConfigDict) -> Self:
        given = dict(leaves(config))
        own = {key: given[key] for key in cls.describe()}
        model_settings = {
            name: definition.settings.from_dict(section(given, definition.section), f"{definition.section}.")
            for name, definition in MODELS.items()
        }
        return replace(cls.from_dict(own), model_settings=model_settings)

    def __post_init__(self) -> None:
        super().__post_init__()
        self.describe()["model"]._replace(choices=MODELS).check("model", _model_names(self.model))
        evaluates = self.task in ("evaluate", "sweep")
        if self.protocol.leaks and not evaluates:
            raise InputError(ONLY_REPRODUCES)
        if self.tune.grid and self.task != "evaluate":
            raise InputError(f"tune.grid is for task=evaluate, not for task={self.task}.")
        if self.protocol.inner and self.task in ("predict", "panels"):
            raise InputError(
                f"protocol.inner means nothing to task={self.task}. For an earlier period, set protocol.cut."
            )
        if self.task == "predict" and len(_model_names(self.model)) > 1:
            raise InputError(f"task=predict trains one model, but model is {self.model!r}.")
        takes_cut = self.predict.backtest if self.task == "predict" else self.protocol.definition.default_cut
        if self.protocol.cut and not takes_cut and self.task != "sweep":
            user = "a prediction with no backtest" if self.task == "predict" else f"the {self.protocol.split} split"
            raise InputError(f"protocol.cut means nothing to {user}. Use protocol.split=time, or set protocol.cut=0.")
        if self.hosts.count > 1 and not evaluates:
            raise InputError(f"task={self.task} runs on one host.")
        if self.task == "score" and not self.score.folder:
            raise InputError("task=score needs score.folder: where the tables of scores are.")

    @property
    def models(self) -> list[ConfiguredModel]:
        return [ConfiguredModel(MODELS[name], self.model_settings[name]) for name in _model_names(self.model)]

    def candidates(self, more_points: Sequence[Point] = ()) -> Candidates:
        """What each model is tuned among. Points of its own replace a model's default grid."""
        is_default = self.tune.grid == "default"
        points = grid_points(self.tune.grid, "tune.grid") if self.tune.grid and not is_default else []
        defaults = [default_candidates(model) for model in self.models if is_default]
        return dict(ChainMap(candidates_of(self.models, [*points, *more_points]), *reversed(defaults)))

    def experiment(self, data: Dataset, *more_models: ConfiguredModel) -> Experiment:
        return Experiment.checked(data, [*more_models, *self.models], self.protocol, self.seed)

    def to_dict(self) -> dict[str, Any]:
        dotted = dict(leaves(super().to_dict()))
        for name, own in self.model_settings.items():
            dotted |= leaves(own.to_dict(), f"{MODELS[name].section}.")
        return unflatten_dict(dotted, sep=".")

    def with_overrides(self, overrides: Mapping[str, Any]) -> Self:
        """The evaluation at one point of a sweep."""
        return self.read(override(make_config(self.to_dict()), {**overrides, "task": "evaluate"}))


def _model_names(listed: str) -> list[str]:
    return list(dict.fromkeys(name.strip() for name in listed.split(",")))


def all_settings() -> dict[str, Setting]:
    """Every setting under its dotted key."""
    described = Config.describe()
    for definition in MODELS.values():
        described |= definition.settings.describe(f"{definition.section}.")
    return described


def make_config(overrides: Mapping[str, Any] | None = None, variant: str = "") -> ConfigDict:
    """The locked defaults with dotted `overrides`, then `variant`: `paper`, `quick` or `paper,quick`."""
    defaults = {key: own.default for key, own in all_settings().items()}
    config = override(ConfigDict(unflatten_dict(defaults, sep=".")).lock(), overrides or {})
    for name in filter(None, variant.split(",")):
        override(config, _variant(name, _model_names(config.model)[0]))
    return config


def _variant(name: str, first_model: str) -> Mapping[str, Any]:
    if name == "quick":
        return {"protocol.repeats": 1} | {key: value for own in MODELS.values() for key, value in own.quick.items()}
    if name == "paper" and first_model in MODELS and MODELS[first_model].paper:
        return MODELS[first_model].paper
    raise InputError(f"This config has no variant {name!r}. There is quick, and paper for the papers' models.")


def override(config: ConfigDict, overrides: Mapping[str, Any]) -> ConfigDict:
    """Set nested or dotted keys in place. Text is converted to the setting's type."""
    described, given = all_settings(), dict(leaves(overrides))
    refuse_unknown_keys(given, described)
    config.update_from_flattened_dict({key: described[key].convert(key, value) for key, value in given.items()})
    return config
