"""Grids of settings, as sweeps and tuning take them."""

import itertools
import math
import re
from collections.abc import Mapping, Sequence, Sized
from typing import Any

from mda_jax.errors import InputError

MAX_POINTS = 500
Point = dict[str, Any]


def combinations(axes: Mapping[str, Sequence[Any]], name: str, so_far: int = 0) -> list[Point]:
    """`name` is the grid's, for messages."""
    if not axes or not all(isinstance(own, Sized) and len(own) and not isinstance(own, str) for own in axes.values()):
        raise InputError(
            f"{name} needs settings, each with values, as in 'dmfvae.latent_size=32,64; dmfvae.views=2,6'."
        )
    if so_far + math.prod(map(len, axes.values())) > MAX_POINTS:
        raise InputError(f"{name} has more than the limit of {MAX_POINTS} points. Split it up.")
    return [dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())]


def grid_points(grid: str, name: str) -> list[Point]:
    """`a=1,2; b=x,y` is all four combinations. `|` joins several grids, and a list value goes in brackets."""
    points: list[Point] = []
    for block in grid.split("|"):
        axes = {}
        for axis in filter(str.strip, block.split(";")):
            key, _, values = axis.partition("=")
            axes[key.strip()] = [
                value.strip() for value in re.findall(r"\s*[(\[].*?[)\]]|[^,]+", values) if value.strip()
            ]
        points += combinations(axes, name, len(points))
    return points
