"""From a name, a file, a data frame or an array to an annotated data set."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from mda_jax.data.dataset import Associations, Dataset
from mda_jax.errors import InputError
from mda_jax.readers import matrices
from mda_jax.readers.annotate import annotate
from mda_jax.readers.files import from_matrix, from_table, read_file
from mda_jax.readers.join import from_origin, join
from mda_jax.readers.options import TableOptions, as_keyword, as_suffix, remedies_spelled, split_suffix
from mda_jax.readers.public.registry import SOURCES
from mda_jax.readers.settings import DataSettings
from mda_jax.readers.tables import frame_table


def load(settings: DataSettings) -> Dataset:
    """The data set that `config.data` describes."""
    return _completed(_read("data.source", settings.source, settings), settings)


def _read(key: str, name: str, options: TableOptions) -> Associations:
    if source := SOURCES.get(name):
        if given := [name for name, usual in vars(TableOptions()).items() if getattr(options, name) != usual]:
            raise InputError(
                f"data.{given[0]} is for a file, not for {name}. "
                "A file in data.add takes its options after its name, as in 'lab.xlsx#sheet=Hits'."
            )
        return from_origin(source.read(), source.release, source.year)
    if not (path := Path(name).expanduser()).is_file():
        raise InputError(f"{key} is {name!r}, which is neither a file nor one of {', '.join(SOURCES)}.")
    return from_origin(read_file(path, options), path.name)


def _completed(first: Associations, settings: DataSettings) -> Dataset:
    """Joined with `data.add`, and annotated."""
    with remedies_spelled(as_suffix):
        added = [_read("data.add", str(path), options) for path, options in map(split_suffix, settings.add)]
    return annotate(join([first, *added]), settings, first if first.annotations else None)


@remedies_spelled(as_keyword)
def load_dataset(source: str | os.PathLike[str], **options: Any) -> Dataset:
    """A public data set by name, or a file. `options` are the keys under `data`."""
    return load(DataSettings.from_dict({"source": os.fspath(source), **options}, "data."))


@remedies_spelled(as_keyword)
def from_frame(frame: Any, **options: Any) -> Dataset:
    """A pandas DataFrame of pairs, or a labelled 0/1 matrix."""
    settings = DataSettings.from_dict(options, "data.")
    origin, is_numbered = "The data frame", frame.index.nlevels == 1 and frame.index.dtype.kind in "iu"
    if not is_numbered and frame.index.nlevels == 1 and all(dtype.kind in "biuf" for dtype in frame.dtypes):
        names = (list(map(str, labels)) for labels in (frame.index, frame.columns))
        found = from_matrix(matrices.Matrix(origin, frame.to_numpy(dtype=float), *names), settings)
    else:
        has_header = frame.columns.dtype.kind not in "iu"
        found = from_table(frame_table(frame), replace(settings, header="yes") if has_header else settings)
    return _completed(from_origin(found, "A data frame"), settings)


@remedies_spelled(as_keyword)
def from_array(known: Any, mirnas: Sequence[str], diseases: Sequence[str], **options: Any) -> Dataset:
    """A 0/1 array with its names; a square one is miRNAs x diseases unless `rows` says otherwise."""
    settings = DataSettings.from_dict(options, "data.")
    values = np.asarray(known.toarray() if hasattr(known, "toarray") else known)
    if values.ndim != 2 or values.dtype.kind not in "biuf":
        raise InputError(f"The array must be a matrix of 0 and 1, not {values.dtype} of shape {values.shape}.")
    bare = matrices.Matrix("The array", values)
    rows = "mirnas" if settings.rows == "auto" and len(mirnas) == len(diseases) else settings.rows
    named = matrices.name_bare_matrix(bare, list(map(str, mirnas)), list(map(str, diseases)), rows)
    return _completed(from_origin(matrices.matrix_associations(*named, was_bare=True), "An array"), settings)
