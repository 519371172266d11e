"""Finding a table's header, if it has one."""

import re

from mda_jax.data.names import looks_like_mirna
from mda_jax.errors import InputError
from mda_jax.readers.cells import is_number
from mda_jax.readers.columns import HEADERS, Column, holds_disease, holds_mirna, letters, names_a_column, split_columns
from mda_jax.readers.options import OptionError, Remedy, TableOptions
from mda_jax.readers.tables import Table

_SEARCHED_ROWS = 30


def split_header(table: Table, options: TableOptions) -> tuple[list[str], Table]:
    """The header, empty if there is none, and the rows below it."""
    first = _first_full_row(table)
    at = {"yes": first, "no": None}[options.header] if options.header != "auto" else _familiar_header(table, options)
    if at is None and options.header == "auto" and _is_unfamiliar_header(table.starting_at(first)):
        at = first
    if at is None:
        return [], table.starting_at(first)
    header, body = table.rows[at], table.starting_at(at + 1)
    if not body.rows:
        raise InputError(f"{table.origin} has a header but no rows of pairs.")
    # R writes no cell above the row names.
    starts = [row[0] for row in body.rows if len(row) == len(header) + 1]
    are_row_names = all(map(str.isdigit, starts)) or (
        not names_a_column(header[0], ("mirna",)) and 2 * sum(map(holds_mirna, starts)) > len(starts)
    )
    return ["", *header] if len(starts) == len(body.rows) and are_row_names else header, body


def _first_full_row(table: Table) -> int:
    def is_full(row: list[str]) -> bool:
        return (sum(map(bool, row)) > 1 or any(map(looks_like_mirna, row))) and not row[0].startswith("# ")

    is_list = all(sum(map(bool, row)) == 1 for row in table.rows)
    return 0 if is_list else next((index for index, row in enumerate(table.rows) if is_full(row)), 0)


def _familiar_header(table: Table, options: TableOptions) -> int | None:
    """The first row that names both columns, or else the first that names one, above the data."""
    chosen = (name for name in options.columns.to_dict().values() if isinstance(name, str))
    names = {letters(name) for name in chosen if name and name != "none" and not name.isdigit()}
    partial, first = None, _first_full_row(table)
    for index, row in enumerate(table.rows[:_SEARCHED_ROWS]):
        if any(map(looks_like_mirna, row)):
            break
        roles = {role for role in HEADERS for cell in row if names_a_column(cell, (role,))}
        if {"mirna", "disease"} <= roles or names & set(map(letters, row)):
            return index
        # Further down, a lone "Cancer" or "Disease" is a disease's name.
        if partial is None and roles and (index == first or len(roles) > 1):
            partial = index
    return partial


def _is_unfamiliar_header(table: Table) -> bool:
    """A first row with no name in it, above names or numbers."""
    row, columns = table.rows[0], split_columns(table.starting_at(1), [])
    both = list(zip(row, columns, strict=False))
    if any(
        re.search(r"(mir|let).*\d", cell.lower()) or holds_disease(cell) or cell in own.values for cell, own in both
    ):
        return False
    if any(_is_above_numbers(*own) or own[1].mirna_share > 0.5 for own in both):
        return True
    if any(len(own.cells) > 2 and own.disease_share > 0.9 for own in columns):
        raise OptionError(
            f"{table.where(0)} ({', '.join(row)}) may be a header or a pair.",
            Remedy("If it is a header", "header", "yes"),
            Remedy("If it is a pair", "header", "no"),
        )
    return False


def _is_above_numbers(cell: str, column: Column) -> bool:
    return bool(cell) and not is_number(cell) and column.values.total() > 1 and all(map(is_number, column.values))
