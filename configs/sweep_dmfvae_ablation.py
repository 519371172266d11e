"""DMFVAE without EASNN, with latents only, and with embeddings only."""

from mda_jax.config import make_config


def get_config(variant=""):
    return make_config(
        {
            "task": "sweep",
            "model": "dmfvae",
            "data.source": "hmdd20",
            "sweep.grid": "dmfvae.features=both,latent,embedding | dmfvae.easnn=false",
        },
        variant,
    )
