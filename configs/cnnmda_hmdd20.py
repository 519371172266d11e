"""CNNMDA in five-fold cross-validation on the HMDD v2.0 benchmark."""

from mda_jax.config import CNNMDA_DISEASES, make_config


def get_config(variant=""):
    return make_config({"model": "cnnmda", "data.source": "hmdd20", "protocol.diseases": CNNMDA_DISEASES}, variant)
