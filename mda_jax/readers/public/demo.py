"""The simulated data set, which needs no download."""

from mda_jax.data.dataset import Associations
from mda_jax.readers.public.source import Source
from mda_jax.readers.simulate import RELEASE, simulate


def _read() -> Associations:
    demo = simulate()
    return Associations(demo.mirnas, demo.diseases, demo.records, demo.account, annotations=demo.annotations)


DEMO = Source("demo", RELEASE, _read)
