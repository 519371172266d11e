"""The run folder. `manifest.json` is written last, so only a finished run has one."""

import json
import os
import platform
import time
import uuid
import zipfile
from collections.abc import Collection, Mapping
from importlib import metadata
from pathlib import Path
from typing import Any, Self

import numpy as np

from mda_jax.errors import InputError
from mda_jax.files import PARTIAL, sha256, write_json
from mda_jax.settings import leaves

FORMAT_VERSION = 2
MANIFEST, UNFINISHED, _JOBS = "manifest.json", "unfinished.json", "jobs"
_PACKAGES = ("mda_jax", "jax", "jaxlib", "flax", "optax", "numpy", "scipy", "networkx", "gensim")
# These say where and how a run is computed, not what; a run may be resumed with others.
_PLACEMENT = ("parallel", "devices", "hosts")
_LOCK = ".lock-"  # One for each host.
_SECONDS_BETWEEN_LOOKS = 0.2


def package_versions() -> dict[str, str]:
    versions = {dist.name.lower(): dist.version for name in _PACKAGES for dist in metadata.distributions(name=name)}
    return {"python": platform.python_version(), **versions}


def new_folder_name(label: str) -> Path:
    stem = Path("runs") / f"{time.strftime('%Y%m%d-%H%M%S')}-{label}"
    return stem.with_name(f"{stem.name}-{uuid.uuid4().hex[:4]}")


def refuse_finished(path: Path) -> None:
    if (path / MANIFEST).exists():
        raise InputError(f"{path} holds a finished run, which is never overwritten. Choose another folder (--workdir).")


class RunWriter:
    """A run in progress, which locks its folder inside `with`.

    The same config and inputs carry on in an unfinished folder; others are refused.
    """

    def __init__(self, path: Path, config: dict[str, Any], inputs: Mapping[str, str], host: int = 0) -> None:
        self.path = path = path.expanduser()
        described = {
            "format_version": FORMAT_VERSION,
            "config": config,
            "versions": package_versions(),
            "inputs": dict(inputs),
        }
        self._manifest = json.loads(json.dumps(described))
        self._lock_path = path / f"{_LOCK}{host}"

    def __enter__(self) -> Self:
        from filelock import FileLock, Timeout

        try:
            self.path.mkdir(parents=True, exist_ok=True)
            self._check_folder()  # Before a lock is left in a folder that is not ours.
            self._lock = FileLock(self._lock_path)
            self._lock.acquire(blocking=False)
        except Timeout:
            raise InputError(
                f"Another process is writing to {self.path}. Wait for it, or choose another --workdir."
            ) from None
        except OSError as error:
            raise InputError(f"Cannot write to {self.path}: {error.strerror}. Choose another --workdir.") from None
        try:
            self._check_folder()
            write_json(self.path / UNFINISHED, self._manifest)
        except BaseException:
            self._lock.release()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def _check_folder(self) -> None:
        refuse_finished(self.path)
        present = [entry.name for entry in self.path.iterdir() if not entry.name.startswith((PARTIAL, _LOCK))]
        if UNFINISHED in present:
            self._refuse_other(_read_json(self.path / UNFINISHED))
        elif present:
            raise InputError(f"{self.path} is not empty and holds no run. Choose a new or empty --workdir.")

    def _refuse_other(self, started: dict[str, Any]) -> None:
        before, now = dict(leaves(started)), dict(leaves(self._manifest))
        for key in {**before, **now}:
            if before.get(key) != now.get(key) and key.split(".")[:2] not in (["config", name] for name in _PLACEMENT):
                raise InputError(
                    f"{self.path} holds an unfinished run in which {key.removeprefix('config.')} was "
                    f"{before.get(key)!r}, not {now.get(key)!r}. Repeat its command, or choose another --workdir."
                )

    def has_job(self, name: str) -> bool:
        return (_job_path(self.path, name)).exists()

    def wait_for_jobs(self, names: Collection[str]) -> None:
        """Until other hosts have saved theirs. If one of them dies, jax.distributed ends this process."""
        while not all(map(self.has_job, names)):
            time.sleep(_SECONDS_BETWEEN_LOOKS)

    def load_job(self, name: str) -> dict[str, Any]:
        return _read_json(_job_path(self.path, name))

    def save_job(self, name: str, result: dict[str, Any]) -> None:
        (self.path / _JOBS).mkdir(exist_ok=True)
        write_json(_job_path(self.path, name), result, indent=None)

    def finish(self, **facts: Any) -> None:
        for leftover in self.path.rglob(f"{PARTIAL}*"):
            leftover.unlink()
        locks = list(self.path.glob(f"{_LOCK}*"))
        outputs = sorted({file for file in self.path.iterdir() if file.is_file()} - {self.path / UNFINISHED, *locks})
        write_json(
            self.path / MANIFEST,
            self._manifest | facts | {"files": {file.name: sha256(file) for file in outputs}},
        )
        self._lock.release()
        for marker in (self.path / UNFINISHED, *locks):
            marker.unlink(missing_ok=True)


class Run:
    """A finished run, opened for reading. Each file but a job's is checked against the manifest as it is read."""

    def __init__(self, path: str | os.PathLike[str], config: str = "predict") -> None:
        """`config` is the one to advise, if there is no run."""
        self.path = Path(path).expanduser()
        if not (self.path / MANIFEST).is_file():
            if (self.path / UNFINISHED).is_file():
                raise InputError(f"The run in {self.path} has not finished. Repeat its command to carry on.")
            raise InputError(
                f"There is no run in {self.path}. Make one: mda-jax --config={config} --workdir={self.path}"
            )
        self.manifest = _read_json(self.path / MANIFEST)
        self.version = version = self.manifest.get("format_version")
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise InputError(
                f"{self.path} has format {version}, newer than this mda_jax reads ({FORMAT_VERSION}). Upgrade mda_jax."
            )
        sections = [self.manifest.get(key) for key in ("config", "files")]
        if version not in range(1, FORMAT_VERSION + 1) or not all(isinstance(section, dict) for section in sections):
            raise _damaged(self.path / MANIFEST)

    def json(self, name: str) -> dict[str, Any]:
        return _read_json(self._checked(name))

    def job(self, name: str) -> dict[str, Any]:
        return _read_json(_job_path(self.path, name))

    def arrays(self, name: str) -> dict[str, np.ndarray]:
        try:
            with np.load(self._checked(name), allow_pickle=False) as arrays:
                return dict(arrays)
        except (zipfile.BadZipFile, EOFError, ValueError):
            raise _damaged(self.path / name) from None

    def _checked(self, name: str) -> Path:
        path = self.path / name
        if not path.is_file() or sha256(path) != self.manifest["files"].get(name):
            raise _damaged(path)
        return path


def _job_path(folder: Path, name: str) -> Path:
    return folder / _JOBS / f"{name}.json"


def _damaged(path: Path) -> InputError:
    return InputError(f"{path} is missing or damaged. Restore it, or repeat the run in a new folder.")


def _read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_text(encoding="utf-8"))
    except (OSError, ValueError):
        raise _damaged(path) from None
    if not isinstance(content, dict):
        raise _damaged(path)
    return content
