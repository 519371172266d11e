"""CNNMDA in five-fold cross-validation on the HMDD v3.2 benchmark."""

from mda_jax.config import CNNMDA_DISEASES, make_config


def get_config(variant=""):
    return make_config({"model": "cnnmda", "data.source": "hmdd32", "protocol.diseases": CNNMDA_DISEASES}, variant)
