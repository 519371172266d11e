"""Hashing files, and writing them whole or not at all."""

import hashlib
import json
import os
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from mda_jax.errors import InputError

PARTIAL = ".partial-"
FIGURE_SUFFIXES = (".pdf", ".svg", ".png")


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` only once it is whole."""
    path = path.expanduser()
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}.")
    partial = path.with_name(f"{PARTIAL}{uuid.uuid4().hex}-{path.name}")
    try:
        yield partial
        os.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes) -> None:
    with atomic(path) as partial:
        partial.write_bytes(content)


def write_json(path: Path, content: Any, indent: int | None = 1) -> None:
    write_bytes(path, (json.dumps(content, indent=indent, allow_nan=False) + "\n").encode())


def write_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    plain = {name: np.asarray(array) for name, array in arrays.items()}
    assert not any(array.dtype.hasobject for array in plain.values()), "NumPy would pickle these."
    with atomic(path) as partial:
        np.savez(partial, **plain)  # type: ignore[arg-type]
