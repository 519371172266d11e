"""From a name, a file, a data frame or an array to an annotated data set."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from mda_jax.data.dataset import Account, Annotations, Associations, Dataset, Targets
from mda_jax.data.mirbase import MirnaInfo
from mda_jax.data.names import looks_like_mirna
from mda_jax.errors import InputError, MissingFileError
from mda_jax.files import sha256
from mda_jax.readers import matrices
from mda_jax.readers.mesh import bundled_mesh, read_mtrees
from mda_jax.readers.mirbase import load_mirbase, load_targets
from mda_jax.readers.pairs import find_descriptors, read_pairs
from mda_jax.readers.phenotypes import phenotype_similarity
from mda_jax.readers.public.registry import SOURCES
from mda_jax.readers.settings import DataSettings
from mda_jax.readers.tables import Table, cell_text, make_table, read_table

_FILE_SETTINGS = (
    "mirna_names",
    "disease_names",
    "mirna_similarity",
    "disease_similarity",
    "phenotypes",
    "mesh",
)


def load_dataset(source: str | os.PathLike[str], **options: Any) -> Dataset:
    """A public data set by name, or a file. `options` are the keys under `data`."""
    return load(_settings(source=os.fspath(source), **options))


def _settings(**options: Any) -> DataSettings:
    return DataSettings.from_dict(options, "data.")


def load(settings: DataSettings) -> Dataset:
    """The data set that `config.data` describes."""
    if source := SOURCES.get(settings.source):
        return _annotate(source.read(), source.release, settings)
    path = Path(settings.source).expanduser()
    if not path.is_file():
        raise InputError(
            f"data.source is {settings.source!r}, which is neither a file nor one of {', '.join(SOURCES)}."
        )
    if path.suffix == ".npy":
        found = _from_matrix(matrices.Matrix(str(path), matrices.read_array(path)), settings)
    else:
        found = _from_table(read_table(path, settings.sheet), settings)
    found.account.hashes[settings.source] = sha256(path)
    return _annotate(found, path.name, settings)


def from_frame(frame: Any, **options: Any) -> Dataset:
    """A pandas DataFrame of pairs, or a labelled 0/1 matrix."""
    settings = _settings(**options)
    origin, is_numbered = "The data frame", frame.index.nlevels == 1 and frame.index.dtype.kind in "iu"
    if not is_numbered and frame.index.nlevels == 1 and all(dtype.kind in "biuf" for dtype in frame.dtypes):
        names = (list(map(str, labels)) for labels in (frame.index, frame.columns))
        found = _from_matrix(matrices.Matrix(origin, frame.to_numpy(dtype=float), *names), settings)
    else:
        has_header, frame = frame.columns.dtype.kind not in "iu", frame.reset_index(drop=is_numbered)
        cells = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
        rows = [[cell_text(value) for value in row] for row in ([list(frame.columns)] if has_header else []) + cells]
        found = _from_table(make_table(origin, rows), settings, has_header)
    return _annotate(found, "A data frame", settings)


def from_array(known: Any, mirnas: Sequence[str], diseases: Sequence[str], **options: Any) -> Dataset:
    """A 0/1 array with its names; a square one is miRNAs x diseases unless `rows` says otherwise."""
    settings = _settings(**options)
    values = np.asarray(known.toarray() if hasattr(known, "toarray") else known)
    if values.ndim != 2 or values.dtype.kind not in "biuf":
        raise InputError(f"The array must be a matrix of 0 and 1, not {values.dtype} of shape {values.shape}.")
    bare = matrices.Matrix("The array", values)
    rows = "mirnas" if settings.rows == "auto" and len(mirnas) == len(diseases) else settings.rows
    named = matrices.name_bare_matrix(bare, list(map(str, mirnas)), list(map(str, diseases)), rows)
    return _annotate(matrices.matrix_associations(*named, was_bare=True), "An array", settings)


def _from_table(table: Table, settings: DataSettings, has_header: bool = False) -> Associations:
    matrix = None if settings.columns.mirna or settings.columns.disease else matrices.as_matrix(table)
    if matrix is not None:
        return _from_matrix(matrix, settings)
    found = read_pairs(table, settings.columns.to_dict(), has_header)
    if settings.mirna_names and all(map(str.isdigit, found.mirnas)):
        raise InputError(
            f"{table.origin} has numbers for names, and name lists fit only a matrix. Put the names in it."
        )
    return found


def _listed(path: str) -> list[str]:
    return matrices.read_names(Path(path).expanduser()) if path else []


def _from_matrix(matrix: matrices.Matrix, settings: DataSettings) -> Associations:
    if matrix.row_names:
        return matrices.matrix_associations(matrix, settings.rows)
    if not (settings.mirna_names and settings.disease_names):
        raise InputError(
            f"{matrix.origin} is a matrix without names. "
            "Give the two lists of names with data.mirna_names and data.disease_names."
        )
    names = _listed(settings.mirna_names), _listed(settings.disease_names)
    return matrices.matrix_associations(*matrices.name_bare_matrix(matrix, *names, settings.rows), was_bare=True)


def _annotate(found: Associations, release: str, settings: DataSettings) -> Dataset:
    given = found.annotations
    files = {key: Path(name).expanduser() for key in _FILE_SETTINGS if (name := getattr(settings, key))}
    mesh = read_mtrees(files["mesh"]) if "mesh" in files else given.mesh if given else bundled_mesh()
    descriptors = find_descriptors(found, mesh) if "mesh" in settings.annotations else ("",) * len(found.diseases)
    if given and "mirbase" in settings.annotations:
        infos, targets = given.mirnas, given.targets
    else:
        infos, targets = _annotate_mirnas(found.mirnas, settings.annotations, found.account)

    def similarity(side: str, names: Sequence[str]) -> np.ndarray | None:
        path = files.get(f"{side}_similarity")
        return matrices.read_similarity(path, names, _listed(getattr(settings, f"{side}_names"))) if path else None

    annotations = Annotations(
        infos,
        descriptors,
        mesh,
        targets,
        similarity("mirna", found.mirnas),
        similarity("disease", found.diseases),
        phenotype_similarity(files["phenotypes"], found.diseases, descriptors, mesh) if "phenotypes" in files else None,
    )
    found.account.hashes.update({f"data.{key}": sha256(path) for key, path in files.items()})
    return Dataset(release, found.mirnas, found.diseases, found.records, annotations, found.account)


def _annotate_mirnas(
    names: Sequence[str], wanted: Sequence[str], account: Account
) -> tuple[tuple[MirnaInfo, ...], Targets]:
    infos, targets = (MirnaInfo(),) * len(names), Targets()
    if "mirbase" in wanted and any(map(looks_like_mirna, names)):
        try:
            mirbase = load_mirbase(account.hashes)
            infos = tuple(map(mirbase.resolve, names))
            if "targets" in wanted:
                targets = load_targets(mirbase, infos, account.hashes)
        except MissingFileError as error:
            account.notes.append(f"Going on without an optional annotation. {error}")
    return infos, targets
