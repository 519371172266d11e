"""Models by name. `MODELS.register` adds another."""

from collections.abc import Mapping
from typing import Any

from mda_jax.errors import InputError
from mda_jax.models import cnnmda, dmfvae
from mda_jax.models.baselines import als, ease, knn, lightgcn, nmf, popularity, recent, rls, rwr
from mda_jax.models.contract import Model
from mda_jax.models.fusion import model as fusion
from mda_jax.registry import Registry

MODELS = Registry(
    fusion.FUSION,
    dmfvae.DMFVAE,
    cnnmda.CNNMDA,
    popularity.POPULARITY,
    recent.RECENT,
    knn.KNN,
    rwr.RWR,
    nmf.NMF,
    rls.RLS,
    ease.EASE,
    als.ALS,
    lightgcn.LIGHTGCN,
)


def rebuild(name: str, settings: Mapping[str, Any]) -> Model:
    """The model of a saved run."""
    if name not in MODELS:
        raise InputError(f"The model {name!r} is not registered. Register it as the run's config did.")
    return MODELS[name].configure(**settings).build()
