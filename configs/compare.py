"""The neural models and four baselines on identical splits; choose the split with protocol.split."""

from mda_jax.config import make_config


def get_config(variant=""):
    return make_config({"model": "fusion,dmfvae,cnnmda,knn,rwr,nmf,rls", "data.source": "hmdd20"}, variant)
