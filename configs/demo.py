"""Fusion and the baselines on simulated data, offline."""

from mda_jax.config import make_config


def get_config(variant=""):
    return make_config(
        {
            "model": "fusion,knn,rls",
            "data.source": "demo",
            "fusion.views": 5,
            "fusion.examples": 30_000,
            "fusion.steps": 200,
        },
        variant,
    )
