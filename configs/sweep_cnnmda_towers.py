"""The weight of CNNMDA's left tower; 0 and 1 are each tower alone."""

from mda_jax.config import CNNMDA_DISEASES, make_config


def get_config(variant=""):
    return make_config(
        {
            "task": "sweep",
            "model": "cnnmda",
            "data.source": "hmdd20",
            "protocol.diseases": CNNMDA_DISEASES,
            "sweep.grid": "cnnmda.left_weight=0,0.2,0.4,0.6,0.8,1",
            "sweep.metric": "diseases.auroc",
        },
        variant,
    )
