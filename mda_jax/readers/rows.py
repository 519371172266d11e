"""Which rows of a table of pairs count. Every other row is refused, or is put in the account with its reason."""

import operator
import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from mda_jax.data.names import name_key
from mda_jax.errors import InputError
from mda_jax.readers import cells
from mda_jax.readers.columns import Column, holds_disease, holds_mirna
from mda_jax.readers.hierarchy import bundled_hierarchy
from mda_jax.readers.options import OptionError, Remedy
from mda_jax.readers.roles import NAMES, Roles, find_column
from mda_jax.readers.tables import Table

_COMPARISONS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
_QUOTE = "Put quotation marks around any name that holds the separator."
_TEST = re.compile(r"(?P<column>.+?)\s*(?P<sign><=|>=|!=|==|=|<|>)\s*(?P<value>.+)")


def rows_where(column: Column, values: set[str]) -> np.ndarray:
    """(rows,) bool."""
    return np.array([cell in values for cell in column.cells]) if values else np.zeros(len(column.cells), bool)


def check_widths(body: Table, header: Sequence[str]) -> None:
    for index, row in enumerate(body.rows if header else ()):
        if len(row) > len(header) and any(row[len(header) :]):
            raise InputError(f"{body.where(index)} has {len(row)} cells where {len(header)} were expected. {_QUOTE}")


def check_not_cut(body: Table, diseases: Column, after: Column) -> None:
    """An unquoted comma would cut "Carcinoma, Renal Cell" down to "Carcinoma", and push the rest into `after`."""
    halves, keys_of = list(zip(diseases.cells, after.cells, strict=True)), bundled_hierarchy().keys_of
    # The second half of a name is short, and its words are among those of diseases.
    possible = {cell for cell in after.values if len(cell) < 60 and bundled_hierarchy().mesh.has_words(cell)}
    for first, second in dict.fromkeys(pair for pair in halves if pair[1] in possible):
        if (meant := keys_of(f"{first}, {second}")) and meant != keys_of(first) and not second.isdigit():
            raise OptionError(
                f"{body.where(halves.index((first, second)))}: '{first}, {second}' is split over two cells. {_QUOTE}",
                Remedy(f"If {after} is no part of the names", "columns.ignore", after.number),
            )


def broken_off(body: Table, roles: Roles, width: int) -> np.ndarray:
    """(rows,): the rest of a sentence in which a line break cut a row in two, with that row's later cells."""
    mirnas, broken = roles["mirna"], np.zeros(len(body.rows), bool)
    if mirnas.mirna_share <= 0.5 or "disease" not in roles:
        return broken
    prose = {cell for cell in mirnas.values if re.search(r"\s|\.$", cell) and not _is_list_of_mirnas(cell)}
    for index in np.flatnonzero(rows_where(mirnas, prose | {""})).tolist():
        follows_a_stump = index and (broken[index - 1] or not any(body.rows[index - 1][width - 1 :]))
        broken[index] = follows_a_stump and not holds_disease(roles["disease"].cells[index])
        if not broken[index] and len(mirnas.cells[index].split()) > 3 and roles["disease"].cells[index]:
            raise InputError(f"{body.where(index)} has a sentence where a miRNA should be. Mend or delete that row.")
    return broken


def _is_list_of_mirnas(cell: str) -> bool:
    return all(map(holds_mirna, re.split(r"\s*(?:[;,|\n]|\band\b)+\s*", cell.strip(";,|. "))[:2])) and len(cell) < 2000


def repeats_header(roles: Roles) -> np.ndarray:
    names = [roles[role] for role in NAMES if role in roles]
    return np.all([rows_where(own, {own.header} & own.values.keys()) for own in names], axis=0)


def filled_down(body: Table, column: Column, beside: Sequence[Column], blanks: str) -> Column:
    """A name that is written once above its rows leaves blanks, just as names that are missing do."""
    if blanks == "skip" or "" not in column.cells:
        return column
    gaps = [at for at, cell in enumerate(column.cells) if not cell and any(own.cells[at] for own in beside)]
    if blanks == "auto":
        if gaps and column.cells[0] and not any(first == second != "" for first, second in pairwise(column.cells)):
            raise OptionError(
                f"{body.where(gaps[0])} is blank in {column}.",
                Remedy("If a blank stands for the name above it", "blanks", "fill"),
                Remedy("To skip such rows", "blanks", "skip"),
            )
        return column
    filled = list(column.cells)
    for at in gaps:
        filled[at] = filled[at - 1] if at else ""
    return Column(column.number, column.header, filled)


def passing(body: Table, columns: Sequence[Column], test: str) -> tuple[Column, np.ndarray]:
    """The column that a test such as `padj<0.05` reads, and the rows (rows,) that pass. A missing value fails."""
    match = _TEST.fullmatch(test.strip())
    if not match or (match["sign"] in _COMPARISONS and cells.number(match["value"]) is None):
        raise InputError(f"{test!r} is no test for rows to keep. Write one like 'padj<0.05' or 'group=case'.")
    column = find_column(body.origin, columns, match["column"], "The column to test")
    bound = cells.number(match["value"])

    def passes(cell: str) -> bool:
        value = cells.number(cell.lower())
        if match["sign"] not in _COMPARISONS:
            is_equal = name_key(cell) == name_key(match["value"]) or (value is not None and value == bound)
            return is_equal != (match["sign"] == "!=")
        if value is None or bound is None:
            raise InputError(f"{body.where(column.cells.index(cell))}: {cell!r} is no number to test by {test!r}.")
        # "<0.05" is below 0.05.
        nudged = np.nextafter(value, {"<": -np.inf, ">": np.inf}.get(cell[0], value))
        return bool(_COMPARISONS[match["sign"]](nudged, bound))

    return column, rows_where(column, set(filter(passes, column.values)))
