"""What a named data set is."""

from collections.abc import Callable
from typing import NamedTuple

from mda_jax.data.dataset import Associations


class Source(NamedTuple):
    name: str  # As `data.source` takes it.
    release: str  # As results show it.
    read: Callable[[], Associations]
    year: int = 0  # That its reports reach, if they have no dates of their own.
