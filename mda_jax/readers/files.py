"""The one way from a user's file or table to its pairs, whatever its layout."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mda_jax.data.dataset import Associations
from mda_jax.errors import InputError
from mda_jax.files import sha256
from mda_jax.readers import matrices
from mda_jax.readers.options import OptionError, Remedy, TableOptions
from mda_jax.readers.pairs import read_pairs
from mda_jax.readers.tables import Table, read_table


def read_file(path: Path, options: TableOptions, disease: str = "") -> Associations:
    """`disease` is what a table with no column of diseases is about."""
    if path.suffix == ".npy":
        found = from_matrix(matrices.Matrix(str(path), matrices.read_array(path)), options)
    else:
        found = from_table(read_table(path, options.sheet), options, disease)
    found.account.hashes[str(path)] = sha256(path)
    return found


def from_table(table: Table, options: TableOptions, disease: str = "") -> Associations:
    lists = [listed_names(options.mirna_names), listed_names(options.disease_names)]
    if all(lists) and (numbers := _numbered_pairs(table, lists)) is not None:
        return _from_numbers(table.origin, numbers, options, lists)
    matrix = None if options.columns.mirna or options.columns.disease or options.keep else matrices.as_matrix(table)
    if matrix is not None and (not disease or np.isin(matrix.values, (0, 1)).all()):
        return from_matrix(matrix, options)
    if any(lists):
        raise InputError(f"{table.origin} is neither a matrix nor two columns of numbers, so no list of names fits it.")
    return read_pairs(table, options, disease=disease)


def listed_names(path: str) -> list[str]:
    return matrices.read_names(Path(path).expanduser()) if path else []


def from_matrix(matrix: matrices.Matrix, options: TableOptions) -> Associations:
    if matrix.row_names and matrix.column_names:
        return matrices.matrix_associations(matrix, options.rows)
    given = list(matrix.row_names or matrix.column_names)
    lists = {"mirna_names": listed_names(options.mirna_names), "disease_names": listed_names(options.disease_names)}
    rows = options.rows
    if given:
        are_mirnas = matrices.lean_to_mirnas(given) > 0 or (bool(lists["disease_names"]) and not lists["mirna_names"])
        lists["mirna_names" if are_mirnas else "disease_names"] = given
        rows = "mirnas" if are_mirnas == bool(matrix.row_names) else "diseases"
    if lacking := [key for key, names in lists.items() if not names]:
        raise OptionError(
            f"{matrix.origin} is a matrix without names{' on one side' if given else ''}.",
            *(Remedy(f"For a file that lists its {key.removesuffix('_names')}s", key, "FILE") for key in lacking),
        )
    named = matrices.name_bare_matrix(matrix, lists["mirna_names"], lists["disease_names"], rows)
    return matrices.matrix_associations(*named, was_bare=True)


def _numbered_pairs(table: Table, lists: Sequence[Sequence[str]]) -> np.ndarray | None:
    """(pairs, 2), if the table is two columns of whole numbers and not a 0/1 matrix of two columns."""
    rows = [row[0].split() if len(row) == 1 else row for row in table.rows]
    rows = rows[1:] if not any(cell.isdecimal() for cell in rows[0]) else rows
    if not rows or not all(len(row) == 2 and row[0].isdecimal() and row[1].isdecimal() for row in rows):
        return None
    numbers = np.array(rows, float).astype(int)
    return None if numbers.max() <= 1 and sorted(numbers.shape) == sorted(map(len, lists)) else numbers


def _from_numbers(origin: str, numbers: np.ndarray, options: TableOptions, lists: Sequence[list[str]]) -> Associations:
    """Each number is the one that its list gives a name, or else a position in it."""
    numbers = numbers[:, ::-1] if options.rows == "diseases" else numbers
    positions = []
    for column, path, names in zip(numbers.T, (options.mirna_names, options.disease_names), lists, strict=True):
        listed = matrices.read_numbers(Path(path).expanduser())
        if not listed and numbers.min() > 0 and (numbers.max(axis=0) < list(map(len, lists))).all():
            raise InputError(f"Cannot tell whether {origin} counts from 0 or from 1. Number the names in {path}.")
        first = int(numbers.min() > 0)
        position = {number: at for at, number in enumerate(listed or range(first, first + len(names)))}
        if strays := set(column.tolist()) - position.keys():
            raise OptionError(
                f"{origin} has the number {min(strays)}, for which {path} has no name.",
                Remedy("If the diseases come first", "rows", "diseases"),
            )
        positions.append([position[number] for number in column.tolist()])
    known = np.zeros(tuple(map(len, lists)), bool)
    known[tuple(positions)] = True
    found = matrices.matrix_associations(matrices.Matrix(origin, known, *lists), "mirnas", was_bare=True)
    found.account.rows_read, found.account.repeats = len(numbers), len(numbers) - int(known.sum())
    return found
