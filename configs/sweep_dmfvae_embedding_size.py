"""DMFVAE's study of the embedding size."""

from mda_jax.config import make_config


def get_config(variant=""):
    return make_config(
        {
            "task": "sweep",
            "model": "dmfvae",
            "data.source": "hmdd20",
            "sweep.grid": "dmfvae.embedding_size=16,32,64,128",
        },
        variant,
    )
