"""The four weights of CNNMDA's factorisation, one at a time, over the paper's values.

Only the right tower reads the factors, so it is trained alone.
"""

from mda_jax.config import CNNMDA_DISEASES, make_config

WEIGHTS = ("alpha", "beta", "lambda_mirna", "lambda_disease")


def get_config(variant=""):
    return make_config(
        {
            "task": "sweep",
            "model": "cnnmda",
            "cnnmda.towers": "right",
            "data.source": "hmdd20",
            "protocol.diseases": CNNMDA_DISEASES,
            "sweep.grid": " | ".join(f"cnnmda.nmf.{weight}=0.2,0.5,0.8,1,2,5,8" for weight in WEIGHTS),
            "sweep.metric": "diseases.auroc",
        },
        variant,
    )
