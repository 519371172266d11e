"""Public files: where they come from, and how they reach the disk."""

import hashlib
import logging
import os
import time
from pathlib import Path
from typing import NamedTuple

from mda_jax.errors import DownloadError, InputError, MissingFileError
from mda_jax.files import atomic, sha256
from mda_jax.readers.tables import resource_rows

DATA_FOLDER_VARIABLE = "MDA_JAX_DATA"
TIMEOUT_SECONDS = 30  # Of silence from the server.
RETRY_PAUSES = (1, 3)  # Seconds.
_PASSING_STATUSES = (408, 425, 429, 500, 502, 503, 504)
_OFFLINE = "To try the tool with no download: mda-jax --config=demo"
_log = logging.getLogger(__name__)


class PublicFile(NamedTuple):
    name: str
    checksum: str  # Its SHA-256; or `blob:` and its git blob ID.
    url: str

    def is_at(self, path: Path) -> bool:
        if not self.checksum.startswith("blob:"):
            return sha256(path) == self.checksum
        content = path.read_bytes()
        return f"blob:{hashlib.sha1(b'blob %d%c%b' % (len(content), 0, content)).hexdigest()}" == self.checksum


def public_file(name: str) -> PublicFile:
    return next(PublicFile(*row[:3]) for row in resource_rows("public_files.tsv") if row[0] == name)


def data_folder() -> Path | None:
    folder = os.environ.get(DATA_FOLDER_VARIABLE)
    return Path(folder).expanduser() if folder else None


def fetch(file: PublicFile) -> Path:
    """The checked local copy: from the folder in MDA_JAX_DATA if set, else from the cache or the web."""
    folder = data_folder()
    return _from_folder(file, folder) if folder else _from_cache(file)


def _from_folder(file: PublicFile, folder: Path) -> Path:
    path = folder / file.name
    remedy = f"Download {file.url} and save it as {path}, or unset {DATA_FOLDER_VARIABLE}. {_OFFLINE}"
    if not path.is_file():
        raise MissingFileError(f"{file.name} is not in {DATA_FOLDER_VARIABLE}. {remedy}")
    if not file.is_at(path):
        raise InputError(f"{file.name} in {DATA_FOLDER_VARIABLE} fails its checksum. {remedy}")
    return path


def _from_cache(file: PublicFile) -> Path:
    """A cached file that fails its check is fetched again."""
    import pooch

    path = Path(pooch.os_cache("mda_jax")) / file.name
    if path.is_file() and file.is_at(path):
        return path
    _log.info("Downloading %s", file.name)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with atomic(path) as partial:
            _download(file.url, partial)
            if not file.is_at(partial):
                raise ValueError("what came fails its checksum, as a proxy's page would")
    except (OSError, ValueError) as error:
        cause = str(error) if type(error) is ValueError else _status(error) or type(error).__name__
        raise DownloadError(
            f"Could not download {file.name} ({cause}). Try again, or save {file.url} as {path}. {_OFFLINE}"
        ) from None
    return path


def _status(error: Exception) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)


def _download(url: str, path: Path) -> None:
    import pooch

    for pause in (*RETRY_PAUSES, None):
        try:
            return pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS, chunk_size=1 << 16)(url, path, None)
        except OSError as error:
            if pause is None or _status(error) not in (None, *_PASSING_STATUSES):
                raise
            time.sleep(pause)


def fetch_recorded(name: str, hashes: dict[str, str]) -> Path:
    """Fetch a public file by name, and note its SHA-256 in `hashes`."""
    path = fetch(public_file(name))
    hashes[name] = sha256(path)
    return path
