"""Data sets by name. `SOURCES.register` adds another."""

from mda_jax.readers.public import benchmarks, demo, hmdd, huang2019
from mda_jax.registry import Registry

SOURCES = Registry(
    demo.DEMO,
    benchmarks.HMDD20,
    benchmarks.HMDD32,
    hmdd.HMDD,
    hmdd.HMDD32_FULL,
    hmdd.HMDD40,
    hmdd.HMDD40_SUBSET,
    huang2019.HUANG2019,
)
