"""Train on all known pairs, and list candidates for every disease."""

from mda_jax.config import make_config


def get_config(variant=""):
    return make_config({"task": "predict", "model": "fusion", "data.source": "hmdd32_full"}, variant)
