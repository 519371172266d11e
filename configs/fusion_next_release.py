"""Train on HMDD v3.2, and test on an extract of v4.0."""

from mda_jax.config import make_config


def get_config(variant=""):
    return make_config(
        {"model": "fusion,recent", "data.source": "hmdd32_full", "protocol.split": "next_release"}, variant
    )
