"""Adding a model, a split and a data set from a config file, as docs/python.md describes."""

import json
from pathlib import Path

import pytest

from mda_jax.evaluation.splits.registry import SPLITS
from mda_jax.models.registry import MODELS
from mda_jax.readers.public.registry import SOURCES

CONFIG = """
from dataclasses import dataclass

import numpy as np

from mda_jax.config import make_config
from mda_jax.data.dataset import Account, Associations
from mda_jax.data.records import Records
from mda_jax.evaluation.splits.contract import SplitDefinition, hide
from mda_jax.evaluation.splits.registry import SPLITS
from mda_jax.models.contract import Model, ModelDefinition, no_fit
from mda_jax.models.registry import MODELS
from mda_jax.readers.public.registry import SOURCES
from mda_jax.readers.public.source import Source
from mda_jax.settings import Settings, setting


@dataclass(frozen=True)
class ToySettings(Settings):
    sign: float = setting(1.0, "Which way up.", low=-1, high=1)


def build(settings):
    return Model(lambda training: training.labels.astype("f"), no_fit, lambda _, a: settings.sign * a @ a.T @ a)


def stripes(data, request):
    return hide(data, np.indices(data.shape).sum(axis=0) % request.folds == request.fold)


def read():
    known = (np.arange(25)[:, None] < 10) == (np.arange(25) < 10)
    names = [tuple(f"{side}{at}" for at in range(25)) for side in "rd"]
    return Associations(*names, Records.from_matrix(known), Account())


MODELS.register(ModelDefinition("toy", build, ToySettings))
SPLITS.register(SplitDefinition("stripes", stripes, "Each of {folds} stripes was held out."))
SOURCES.register(Source("blocks", "Two blocks", read))


def get_config(variant=""):
    return make_config({"model": "toy", "protocol.split": "stripes", "data.source": "blocks"}, variant)
"""


@pytest.fixture
def toy(cli):
    Path("toy.py").write_text(CONFIG)
    yield lambda *arguments: cli(*arguments, "--config=toy.py")
    del MODELS["toy"], SPLITS["stripes"], SOURCES["blocks"]


@pytest.mark.parametrize(("sign", "auroc"), [(1, 1), (-1, 0)])
def test_all_three_work_from_the_command_line(toy, sign, auroc):
    assert toy(f"--config.toy.sign={sign}", "--workdir=run")[0] == 0
    metrics = json.loads(Path("run/metrics.json").read_text())
    assert metrics["data"] == "Two blocks" and metrics["models"]["toy"]["ranking"]["auroc"]["folds"] == [auroc] * 5
    assert "Each of 5 stripes" in Path("run/report.html").read_text()


def test_a_models_settings_are_listed_and_checked(toy):
    assert "Which way up. (from -1 to 1)" in toy("settings")[1]
    assert "toy.sign must be from -1 to 1, not 3.0" in toy("--config.toy.sign=3")[2]


def test_an_added_model_predicts(toy, cli):
    assert toy("--config.task=predict", "--workdir=run")[0] == 0
    status, output, _ = cli("rank", "--run=run", "--disease=d0", "--format=tsv")
    assert status == 0 and len(output.splitlines()) == 16
