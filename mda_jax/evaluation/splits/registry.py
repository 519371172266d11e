"""Splits by name. `SPLITS.register` adds another."""

from mda_jax.evaluation.splits import dealt, huang2019, next_release, time
from mda_jax.registry import Registry

SPLITS = Registry(
    dealt.PAIRS, dealt.NEW_DISEASES, dealt.NEW_MIRNAS, time.TIME, next_release.NEXT_RELEASE, huang2019.HUANG2019
)
