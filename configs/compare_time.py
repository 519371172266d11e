"""The neural models and five baselines on the discoveries after PMID 28,000,000."""

from mda_jax.config import make_config


def get_config(variant=""):
    return make_config(
        {
            "model": "fusion,dmfvae,cnnmda,knn,rwr,nmf,rls,recent",
            "data.source": "hmdd32_full",
            "protocol.split": "time",
            "protocol.cut": 28_000_000,
        },
        variant,
    )
