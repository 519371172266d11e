"""From the miRNAs of a paper after PMID 28,000,000, find its disease."""

from mda_jax.config import make_config


def get_config(variant=""):
    return make_config(
        {"task": "panels", "data.source": "hmdd32_full", "protocol.split": "time", "protocol.cut": 28_000_000}, variant
    )
