"""Bringing what an older release saved up to today's format, in memory. The folder is never changed."""

from typing import Any

import numpy as np

_DAMPING = 0.95  # Format 1 kept DMFVAE's dense kernel before this share of its mean was taken out.


def weights_from_format_1(model: str, weights: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """The papers' networks now keep their parameters as the plain Flax layers do."""
    moved = {"cnnmda": _cnnmda_parameter, "dmfvae": _dmfvae_parameter}.get(model)
    return dict(moved(*item) if moved and item[0].startswith("state/params/") else item for item in weights.items())


def _cnnmda_parameter(name: str, array: np.ndarray) -> tuple[str, Any]:
    _, _, side, _, parameter = name.split("/")
    layer, kind = parameter.split("_")
    return f"state/params/params/{side}/{layer}/{kind}", array.reshape(-1, 2) if parameter == "dense_kernel" else array


def _dmfvae_parameter(name: str, array: np.ndarray) -> tuple[str, Any]:
    if name.endswith("dense_kernel"):
        array = (array - _DAMPING * array.mean(axis=2, keepdims=True)).reshape(-1, array.shape[-1])
    elif "convolution_" in name and name.endswith("kernel"):
        channels = 1 if "convolution_0" in name else array.shape[-1]
        array = array.reshape(1, -1, channels, array.shape[-1])
    return name.replace("dense_", "dense/"), array
