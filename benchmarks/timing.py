"""Timing two sides in turn, and whole commands."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np

CHECKOUT = Path(__file__).parents[1]


def timed(function):
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def in_turn(ours, theirs, n_pieces, rounds):
    """Median seconds of both sides. Each round has all of `ours()`, then its share of `theirs(pieces)`.

    So the slower side does its work only once. Both must be warm, and return only when they are done.
    """
    times = [
        (timed(ours), timed(lambda pieces=pieces: theirs(pieces.tolist())) * n_pieces / len(pieces))
        for pieces in np.array_split(np.arange(n_pieces), min(rounds, n_pieces))
    ]
    return dict(zip(("jax", "torch"), map(median, zip(*times, strict=True)), strict=True))


def whole_command(config, *overrides, checkout=CHECKOUT):
    """Seconds for a new process with an empty compilation cache."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "launch.py", f"--config=configs/{config}.py", *overrides, f"--workdir={folder}/run"]
        environment = os.environ | {"JAX_COMPILATION_CACHE_DIR": f"{folder}/cache"}
        if data := environment.get("MDA_JAX_DATA"):
            environment["MDA_JAX_DATA"] = os.path.abspath(data)
        return timed(lambda: subprocess.run(command, cwd=checkout, env=environment, check=True, capture_output=True))
