"""Fusion in five-fold cross-validation on the HMDD v2.0 benchmark."""

from mda_jax.config import make_config


def get_config(variant=""):
    return make_config({"model": "fusion", "data.source": "hmdd20"}, variant)
