"""Fusion without each group of features in turn, on inner splits."""

from mda_jax.config import FUSION_EVIDENCE, make_config

LEFT_OUT = ((), ("profiles",), ("names", "mirbase"), ("mesh",), ("targets",), ("papers", "recency"))
KEPT = [[kind for kind in FUSION_EVIDENCE if kind not in left_out] for left_out in LEFT_OUT]
GRID = f"fusion.evidence={','.join(map(str, KEPT))} | fusion.ranking_weight=0 | fusion.members=3"


def get_config(variant=""):
    return make_config(
        {
            "task": "sweep",
            "model": "fusion",
            "data.source": "hmdd20",
            "protocol.inner": True,
            "sweep.grid": GRID,
            "sweep.metric": "novel.map",
        },
        variant,
    )
