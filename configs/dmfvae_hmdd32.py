"""DMFVAE in five-fold cross-validation on the HMDD v3.2 benchmark."""

from mda_jax.config import make_config


def get_config(variant=""):
    return make_config({"model": "dmfvae", "data.source": "hmdd32"}, variant)
