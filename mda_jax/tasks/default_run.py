"""The run that serves a query which names none: trained once, into the user's cache."""

import hashlib
import logging
import os
import tempfile
from importlib import metadata
from pathlib import Path

from platformdirs import user_cache_path

from mda_jax.analysis.prediction import Prediction, load_run
from mda_jax.readers.downloads import data_folder
from mda_jax.runs import MANIFEST

_log = logging.getLogger(__name__)


def default_folder() -> Path:
    """Another version of mda_jax, or a data folder with other files, gets another run."""
    folder = data_folder()
    files = sorted(folder.glob("*/*")) if folder else []
    listing = [(file.parent.name, file.name, file.stat().st_size) for file in files] if folder else "downloads"
    digest = hashlib.sha256(repr(listing).encode()).hexdigest()[:10]
    return user_cache_path("mda_jax") / "runs" / f"hmdd-{metadata.version('mda_jax')}-{digest}"


def default_run() -> Prediction:
    """The prediction of `--config=predict`, trained now if it is not in the cache."""
    folder = default_folder()
    if not (folder / MANIFEST).exists():
        from mda_jax.tasks.predict import save_default  # Imports JAX.

        _log.warning("Training on all of HMDD. It takes under a minute, once; the run is kept in %s", folder)
        folder.parent.mkdir(parents=True, exist_ok=True)
        # Built aside and moved in whole, so that an interrupted or simultaneous training leaves nothing in the way.
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            save_default(Path(scratch) / "run")
            if not folder.exists():
                os.rename(Path(scratch) / "run", folder)
    return load_run(folder)
