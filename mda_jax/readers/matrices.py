"""Matrices in files, labelled or bare: associations and similarities."""

import io
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mda_jax.data.dataset import MAX_SIDE, Account, Associations, check_size
from mda_jax.data.names import looks_like_mirna, name_key, tidy
from mda_jax.data.records import Records
from mda_jax.errors import InputError
from mda_jax.readers.cells import is_number
from mda_jax.readers.columns import holds_disease, names_a_column
from mda_jax.readers.names import check_names, index_names
from mda_jax.readers.options import OptionError, Remedy
from mda_jax.readers.tables import Table, read_bytes, read_table

_BOOLEANS = {"true": "1", "false": "0"}


class Matrix(NamedTuple):
    origin: str
    values: np.ndarray  # (rows, columns)
    row_names: Sequence[str] = ()  # Empty on a side that has none.
    column_names: Sequence[str] = ()


def read_array(path: Path) -> np.ndarray:
    try:
        return np.load(io.BytesIO(read_bytes(path)), allow_pickle=False)
    except (ValueError, EOFError) as error:
        raise InputError(f"{path} is not a plain NumPy array: {error}") from None


def as_matrix(table: Table) -> Matrix | None:
    """The matrix that a table holds, or None if its rows are not all numbers after the first cell."""
    if all(len(row) == 1 for row in table.rows):
        table = table._replace(rows=[row[0].split() for row in table.rows])
    width = max(map(len, table.rows))
    top = next((index for index, row in enumerate(table.rows) if 2 * sum(map(bool, row)) > width), 0)
    table = table.starting_at(top)
    first, probes = table.rows[0], table.rows[1:20]
    # A cell that is no number, such as NA, is reported with its row further on.
    values = [cell for row in probes for cell in row[1:] if cell and cell.lower() not in ("na", "nan")]
    if width < 3 or not values or not all(is_number(cell) or cell.lower() in _BOOLEANS for cell in values):
        return None
    if all(is_number(cell) or cell.lower() in _BOOLEANS for cell in first if cell) and first[0]:
        return Matrix(table.origin, _numbers(table, 0, len(first)))
    if all(any(names_a_column(cell, (role,)) for cell in first[:3]) for role in ("mirna", "disease")) and any(
        cell not in ("0", "1") for cell in values
    ):
        return None  # A table of pairs whose names are numbers.
    body = table.starting_at(1)
    if first[0] and all(map(_is_bit, first[1:])):
        check_names(names := [row[0] for row in table.rows], table.where)
        return Matrix(table.origin, _numbers(table, 1, len(first)), row_names=names)
    if len(first) == width and all(_is_bit(row[0]) for row in body.rows) and len(body.rows) > 1 and first[0]:
        check_names(first, lambda _: table.where(0))
        return Matrix(table.origin, _numbers(body, 0, width), column_names=first)
    # R writes no cell above the row names.
    column_names = first if len(first) == len(body.rows[0]) - 1 else first[1:]
    row_names = [row[0] for row in body.rows]
    check_names(row_names, body.where)
    check_names(column_names, lambda _: table.where(0))
    return Matrix(table.origin, _numbers(body, 1, len(column_names) + 1), row_names, column_names)


def _is_bit(cell: str) -> bool:
    return cell.lower() in _BOOLEANS or (is_number(cell) and float(cell.replace(",", ".")) in (0, 1))


def _numbers(table: Table, start: int, width: int) -> np.ndarray:
    if len(table.rows) != width - start or len(table.rows) > MAX_SIDE:  # A similarity may have more cells.
        check_size(len(table.rows), width - start, table.origin)
    values = np.empty((len(table.rows), width - start), np.float32)
    for index, row in enumerate(table.rows):
        if len(row) < width or any(row[width:]):
            raise InputError(f"{table.where(index)} has {len(row)} cells where {width} were expected.")
        try:
            values[index] = [
                float(_BOOLEANS.get(cell.lower()) or cell.replace(",", ".") or 0) for cell in row[start:width]
            ]
        except ValueError:
            bad = next(cell for cell in row[start:] if cell and not is_number(cell) and cell.lower() not in _BOOLEANS)
            raise InputError(f"{table.where(index)}: {bad!r} is not a number.") from None
    return values


def read_names(path: Path) -> list[str]:
    """A list of names, one to a row, numbered or not."""
    if path.suffix == ".npy":
        return [str(name) for name in read_array(path).ravel()]
    table = read_table(path)
    if table.rows[-1][0].isdigit() and len(table.rows[-1]) > 1:
        names = [", ".join(filter(None, row[1:])) for row in table.rows]
    else:
        names = [", ".join(filter(None, row)) for row in table.rows]  # Commas here are part of the name.
    check_names(names, table.where)
    return names


def read_numbers(path: Path) -> list[int]:
    """The number that a list gives each of its names; empty if it gives none."""
    rows = [] if path.suffix == ".npy" else read_table(path).rows
    is_numbered = bool(rows) and all(len(row) > 1 and row[0].isdecimal() for row in rows[1:] or rows)
    return [int(row[0]) if row[0].isdecimal() else -1 for row in rows] if is_numbered else []


def _without_header(names: Sequence[str], sizes: tuple[int, ...]) -> Sequence[str]:
    is_header = len(names) - 1 in sizes and names_a_column(names[0], ("mirna", "disease"), also="name")
    return names[1:] if is_header and len(names) not in sizes else names


def name_bare_matrix(matrix: Matrix, mirnas: Sequence[str], diseases: Sequence[str], rows: str) -> tuple[Matrix, str]:
    """Attach two name lists by their lengths. Also returns what the rows are."""
    shape = matrix.values.shape
    mirnas, diseases = _without_header(mirnas, shape), _without_header(diseases, shape)
    shapes = {"mirnas": (len(mirnas), len(diseases)), "diseases": (len(diseases), len(mirnas))}
    fitting = [side for side in shapes if shapes[side] == shape and rows in ("auto", side)]
    if not fitting:
        raise InputError(
            f"{matrix.origin} is {' x '.join(map(str, shape))}, which does not fit {len(mirnas)} miRNA names "
            f"and {len(diseases)} disease names" + ("" if rows == "auto" else f" with {rows} as rows") + "."
        )
    if len(fitting) > 1:
        raise _ask_for_rows(f"{matrix.origin} is square.")
    row_names, column_names = (mirnas, diseases) if fitting == ["mirnas"] else (diseases, mirnas)
    return matrix._replace(row_names=row_names, column_names=column_names), fitting[0]


def lean_to_mirnas(names: Sequence[str]) -> float:
    """From -1 if all are diseases to 1 if all are miRNAs."""
    return float(np.mean([looks_like_mirna(name) or -holds_disease(name) for name in names]))


def _ask_for_rows(cause: str) -> OptionError:
    remedies = Remedy("If its rows are miRNAs", "rows", "mirnas"), Remedy("If they are diseases", "rows", "diseases")
    return OptionError(cause, *remedies)


def _what_rows_are(matrix: Matrix) -> str:
    difference = lean_to_mirnas(matrix.row_names) - lean_to_mirnas(matrix.column_names)
    if abs(difference) < 0.2:
        raise _ask_for_rows(f"Cannot tell which side of {matrix.origin} holds the diseases.")
    return "mirnas" if difference > 0 else "diseases"


def as_given(known: np.ndarray, mirnas: Sequence[str], diseases: Sequence[str], account: Account) -> Associations:
    """A matrix with separate name lists keeps its shape and order, so that positions still mean the same."""
    for names in (mirnas, diseases):
        counts = Counter(map(name_key, names))
        repeated = dict.fromkeys(tidy(name) for name in names if counts[name_key(name)] > 1)
        if repeated:
            account.notes.append(f"Listed more than once, and kept apart as given: {'; '.join(repeated)}.")
    return Associations(tuple(map(tidy, mirnas)), tuple(map(tidy, diseases)), Records.from_matrix(known), account)


def matrix_associations(matrix: Matrix, rows: str, *, was_bare: bool = False) -> Associations:
    """The pairs of a named 0/1 matrix. `rows` is `mirnas`, `diseases` or `auto`."""
    if not all(map(tidy, (*matrix.row_names, *matrix.column_names))):
        raise InputError(f"{matrix.origin} has a row or column without a name.")
    check_size(len(matrix.row_names), len(matrix.column_names), matrix.origin)
    wrong = np.argwhere((matrix.values != 0) & (matrix.values != 1))
    if len(wrong):
        row, column = wrong[0]
        raise InputError(
            f"{matrix.origin} has {matrix.values[row, column]:g} at {matrix.row_names[row]} / "
            f"{matrix.column_names[column]}. An association matrix holds only 0 and 1."
        )
    if not matrix.values.any():
        raise InputError(f"{matrix.origin} has no association: every cell is 0.")
    account = Account(rows_read=len(matrix.values))
    if (_what_rows_are(matrix) if rows == "auto" else rows) == "diseases":
        matrix = Matrix(matrix.origin, matrix.values.T, matrix.column_names, matrix.row_names)
    if was_bare:
        return as_given(matrix.values, matrix.row_names, matrix.column_names, account)
    mirnas, row_of = index_names(matrix.row_names, account)
    diseases, column_of = index_names(matrix.column_names, account)
    merged = sum(matrix.values.shape) - len(mirnas) - len(diseases)
    if merged:
        account.notes.append(f"{merged} rows or columns repeat a name and were merged.")
    known = np.zeros((len(mirnas), len(diseases)), bool)
    at_rows, at_columns = np.nonzero(matrix.values)
    known[row_of[at_rows], column_of[at_columns]] = True
    return Associations(mirnas, diseases, Records.from_matrix(known), account)


def read_similarity(path: Path, names: Sequence[str], listed: Sequence[str]) -> np.ndarray:
    """A square matrix aligned to `names`, NaN where it lacks one. A bare one is in the order of `listed`."""
    matrix = Matrix(str(path), read_array(path)) if path.suffix == ".npy" else as_matrix(read_table(path))
    if matrix is None or matrix.values.ndim != 2 or len(matrix.values) != matrix.values.shape[1]:
        raise InputError(f"{path} is not a square matrix of numbers.")
    if matrix.row_names or matrix.column_names:
        labels = matrix.row_names or matrix.column_names
        matrix = matrix._replace(row_names=labels, column_names=matrix.column_names or labels)
    else:
        listed = _without_header(listed, matrix.values.shape)
        if len(listed) != len(matrix.values):
            raise InputError(
                f"{path} has no names, and no list of {len(matrix.values)} names to align it by. "
                "Add names as its first row and column, or set data.mirna_names and data.disease_names."
            )
        matrix = matrix._replace(row_names=listed, column_names=listed)
    if not (np.isfinite(matrix.values).all() and matrix.values.min() >= 0 and matrix.values.max() <= 1 + 1e-4):
        raise InputError(f"{path} has values outside 0 to 1. Rescale it to similarities.")
    positions = []
    for labels in (matrix.row_names, matrix.column_names):
        index = {name_key(label): at for at, label in enumerate(labels)}
        positions.append([index.get(name_key(name), -1) for name in names])
    if max(positions[0]) < 0 or max(positions[1]) < 0:
        raise InputError(f"{path} has none of the data's names, such as {names[0]!r}.")
    padded = np.pad(matrix.values.astype(np.float32), (0, 1), constant_values=np.nan)
    return padded[np.ix_(*positions)]
