"""Public files: where they come from, and how they reach the disk."""

import logging
import os
from pathlib import Path
from typing import NamedTuple

from mda_jax.errors import InputError, MissingFileError
from mda_jax.files import sha256
from mda_jax.readers.tables import resource_rows

DATA_FOLDER_VARIABLE = "MDA_JAX_DATA"
_OFFLINE = "To try the tool with no download: mda-jax --config=demo"
_log = logging.getLogger(__name__)


class PublicFile(NamedTuple):
    name: str
    sha256: str  # Empty for a file that its makers replace in place.
    url: str


def public_file(name: str) -> PublicFile:
    return next(PublicFile(*row[:3]) for row in resource_rows("public_files.tsv") if row[0] == name)


def fetch(file: PublicFile) -> Path:
    """The checked local copy: from the folder in MDA_JAX_DATA if set, else from the cache or the web."""
    folder = os.environ.get(DATA_FOLDER_VARIABLE)
    return _from_folder(file, Path(folder).expanduser()) if folder else _from_cache(file)


def _from_folder(file: PublicFile, folder: Path) -> Path:
    path = folder / file.name
    remedy = f"Download {file.url} and save it as {path}, or unset {DATA_FOLDER_VARIABLE}. {_OFFLINE}"
    if not path.is_file():
        raise MissingFileError(f"{file.name} is not in {DATA_FOLDER_VARIABLE}. {remedy}")
    if file.sha256 and sha256(path) != file.sha256:
        raise InputError(f"{file.name} in {DATA_FOLDER_VARIABLE} fails its SHA-256 check. {remedy}")
    return path


def _from_cache(file: PublicFile) -> Path:
    import pooch

    path = Path(pooch.os_cache("mda_jax")) / file.name
    remedy = f"Try again, or download {file.url} by hand and save it as {path}. {_OFFLINE}"
    if not path.exists():
        _log.info("Downloading %s", file.name)
    pooch.get_logger().setLevel(logging.ERROR)
    try:
        pooch.retrieve(file.url, file.sha256 or None, fname=path.name, path=path.parent)
    except OSError as error:
        raise MissingFileError(f"Could not download {file.name} ({type(error).__name__}). {remedy}") from None
    except ValueError:
        raise InputError(f"The download of {file.name} fails its SHA-256 check. {remedy}") from None
    return path


def fetch_recorded(name: str, hashes: dict[str, str]) -> Path:
    """Fetch a public file by name, and note its hash in `hashes`."""
    file = public_file(name)
    path = fetch(file)
    hashes[name] = file.sha256 or sha256(path)
    return path
