"""Train on HMDD v2.0, and test on the later discoveries of Huang et al. 2019."""

from mda_jax.config import make_config


def get_config(variant=""):
    return make_config({"model": "fusion", "data.source": "hmdd20", "protocol.split": "huang2019"}, variant)
