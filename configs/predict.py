"""Train on all of HMDD, and list candidates for every disease."""

from mda_jax.config import make_config


def get_config(variant=""):
    return make_config({"task": "predict", "model": "fusion", "data.source": "hmdd"}, variant)
