"""What a benchmark ran on."""

import platform
from importlib.metadata import version

from mda_jax.threads import usable_cores


def describe_machine():
    return {
        "system": platform.platform(),
        "cores": usable_cores(),
        "python": platform.python_version(),
        "jax": version("jax"),
    }
