"""Train on reports up to PMID 28,000,000, and test on later discoveries."""

from mda_jax.config import make_config


def get_config(variant=""):
    return make_config(
        {
            "model": "fusion,recent",
            "data.source": "hmdd32_full",
            "protocol.split": "time",
            "protocol.cut": 28_000_000,
        },
        variant,
    )
