"""Which column of a table of pairs is which: by header, by setting, or by content."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from mda_jax.data.names import looks_like_mirna
from mda_jax.errors import InputError
from mda_jax.readers.mesh import bundled_mesh
from mda_jax.readers.tables import Table

_MIRNA = r"(mature|pre)?(mir|mirna|microrna|mirbase)s?"
_ENTITY = r"((nc|lnc|circ|pi)?rna|lnc|circ|drug|compound|gene|microbe|entity)s?"
# For each role its usual spellings, letters and digits only, the surest first.
HEADERS = {
    "mirna": (rf"{_MIRNA}(name)?", rf"{_MIRNA}(symbol|id|accession)", rf"{_ENTITY}(name|symbol)?", rf"{_ENTITY}id"),
    "disease": (
        r"diseases?(name|term)?",
        r"(cancer|illness|disorder|phenotype|condition)s?(name|type)?",
        r"diseaseid",
    ),
    "pmid": (r"(references?)?(pmid|pubmed|pubmedid)s?",),
    "year": (r"(pub|publication)?years?",),
    "label": (r"label|association|associated|isassociated|interaction|known",),
    "causal": (r"causal(ity)?",),
    "mesh": (r"(disease)?mesh(id|ui)", r"(disease)?mesh(name|heading|term)?"),
}
TRUE_WORDS = frozenset({"1", "1.0", "1,0", "true", "yes"})
FALSE_WORDS = frozenset({"0", "0.0", "0,0", "-1", "false", "no"})
_HEADER_SEARCH_ROWS = 30
_SAMPLE_ROWS = 400


class Layout(NamedTuple):
    first_row: int  # The index of the first row of data.
    columns: dict[str, int]  # By role.
    header: list[str]  # Empty if there is none.


def is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", cell))


def _letters(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell.casefold())


def names_a_column(cell: str, roles: tuple[str, ...], also: str = "(?!)") -> bool:
    """Whether a cell is a usual header for one of `roles`, or matches the pattern `also`."""
    patterns = [also, *(pattern for role in roles for pattern in HEADERS[role])]
    return any(re.fullmatch(pattern, _letters(cell)) for pattern in patterns)


def find_layout(table: Table, chosen: Mapping[str, str], has_header: bool = False) -> Layout:
    """`chosen` gives, for any role, a column's header or its number from 1, or `none`."""
    width = max(map(len, table.rows))
    sample = table.rows[:: max(1, len(table.rows) // _SAMPLE_ROWS)]
    if all(sum(map(bool, row)) < 2 for row in sample):
        raise InputError(
            f"{table.origin} has a single column. It needs one of miRNAs and one of diseases, "
            "separated by tabs, commas or semicolons."
        )
    header_at = 0 if has_header else _find_header(table, chosen)
    header = [] if header_at is None else table.rows[header_at]
    if header and len(table.rows[-1]) == len(header) + 1 and table.rows[-1][0].isdigit():
        header = ["", *header]  # R writes no cell above the row numbers.
    columns = _by_setting(table, header, chosen, width)
    columns = {role: at for role, at in _by_header(header).items() if at not in columns.values()} | columns
    first_row = _first_full_row(table) if header_at is None else header_at + 1
    body = table.rows[first_row:]
    if not body:
        raise InputError(f"{table.origin} has a header but no rows of pairs.")
    cells = [
        [row[column] for row in body[:: max(1, len(body) // _SAMPLE_ROWS)] if column < len(row) and row[column]]
        for column in range(width)
    ]
    _add_name_columns(table, cells, columns)
    if not header:
        if _is_unfamiliar_header(body[0], cells, columns):
            header, first_row = body[0], first_row + 1
        _add_number_columns([column[1:] if header else column for column in cells], columns)
    _check_roles(table, header, cells, columns, chosen)
    return Layout(first_row, {role: at for role, at in columns.items() if chosen.get(role) != "none"}, header)


def _check_roles(
    table: Table, header: list[str], cells: list[list[str]], columns: dict[str, int], chosen: Mapping[str, str]
) -> None:
    if columns["mirna"] == columns["disease"]:
        raise InputError("data.columns.mirna and data.columns.disease name the same column.")
    for at, column in enumerate(cells):
        values = set(map(str.lower, column))
        if not (values <= TRUE_WORDS | FALSE_WORDS and values & FALSE_WORDS):
            continue
        if at == columns["disease"]:
            raise InputError(f"{table.origin} has only 0 and 1 where the diseases should be. Is it a damaged matrix?")
        if at not in columns.values() and "label" not in columns and not chosen.get("label"):
            raise InputError(
                f"Column {at + 1} of {table.origin} ({''.join(header[at : at + 1])}) may mark the associations. "
                f"If so, set data.columns.label={at + 1}; if not, data.columns.label=none."
            )


def _by_header(header: list[str]) -> dict[str, int]:
    columns = {}
    for role, patterns in HEADERS.items():
        found = [at for pattern in patterns for at, cell in enumerate(header) if re.fullmatch(pattern, _letters(cell))]
        if found:
            columns[role] = found[0]
    return columns


def _find_header(table: Table, chosen: Mapping[str, str]) -> int | None:
    """The first row that names both columns, or else the first that names one, above the data."""
    names = {_letters(name) for name in chosen.values() if name and name != "none" and not name.isdigit()}
    partial = None
    for index, row in enumerate(table.rows[:_HEADER_SEARCH_ROWS]):
        if sum(map(bool, row)) < 2:
            continue
        if any(map(looks_like_mirna, row)):
            break
        roles = _by_header(row).keys()
        if {"mirna", "disease"} <= roles or names & set(map(_letters, row)):
            return index
        # Further down, a lone "Cancer" or "Disease" is a disease's name.
        if partial is None and roles and (index == _first_full_row(table) or len(roles) > 1):
            partial = index
    return partial


def _first_full_row(table: Table) -> int:
    full = (index for index, row in enumerate(table.rows) if sum(map(bool, row)) > 1 and not row[0].startswith("# "))
    return next(full, 0)


def _by_setting(table: Table, header: list[str], chosen: Mapping[str, str], width: int) -> dict[str, int]:
    columns, spellings = {}, list(map(_letters, header))
    for role, name in chosen.items():
        if name.isdigit() and 1 <= int(name) <= width:
            columns[role] = int(name) - 1
        elif name and _letters(name) in spellings:
            columns[role] = spellings.index(_letters(name))
        elif name and (name != "none" or role in ("mirna", "disease")):
            present = ", ".join(header or table.rows[_first_full_row(table)])
            raise InputError(f"data.columns.{role} is {name!r}, but {table.origin} has: {present}.")
    return columns


def _add_name_columns(table: Table, cells: list[list[str]], columns: dict[str, int]) -> None:
    """Fill in the miRNA and disease columns: by what their cells look like, else by their order."""
    for role, recognises in (
        ("mirna", looks_like_mirna),
        ("disease", lambda cell: bundled_mesh().resolve(cell)),
    ):
        if role not in columns:
            shares = {
                at: sum(bool(recognises(cell)) for cell in column) / len(column)
                for at, column in enumerate(cells)
                if column and at not in columns.values()
            }
            if shares and max(shares.values()) > 0.25:
                columns[role] = max(shares, key=lambda at: shares[at])
    missing = [role for role in ("mirna", "disease") if role not in columns]
    free = [at for at, column in enumerate(cells) if column and at not in columns.values()]
    text = [at for at in free if not all(map(is_number, cells[at]))]
    if missing and len(text) != len(missing):
        raise InputError(
            f"Cannot tell which column of {table.origin} holds the {missing[0]} names. "
            f"Set data.columns.{missing[0]} to its header or number."
        )
    columns.update(zip(missing, text, strict=False))


def _is_unfamiliar_header(row: list[str], cells: list[list[str]], columns: dict[str, int]) -> bool:
    """A first row that has words above numbers, or neither a miRNA nor a disease above miRNAs."""
    if len(row) <= max(columns.values()) or looks_like_mirna(row[columns["mirna"]]):
        return False
    words_above_numbers = any(
        cell and not is_number(cell) and len(below) > 2 and all(map(is_number, below[1:]))
        for cell, below in zip(row, cells, strict=False)
    )
    names = cells[columns["mirna"]][1:]
    above_mirnas = sum(map(looks_like_mirna, names)) > 0.9 * len(names)
    return words_above_numbers or (above_mirnas and not bundled_mesh().resolve(row[columns["disease"]]))


def _add_number_columns(cells: list[list[str]], columns: dict[str, int]) -> None:
    tests = {
        "label": lambda cell: cell.lower() in TRUE_WORDS | FALSE_WORDS,
        "year": lambda cell: re.fullmatch(r"(19|20)\d\d(\.0)?", cell),
        "pmid": lambda cell: re.fullmatch(r"\d{7,8}(\.0)?", cell),
    }
    for role, test in tests.items():
        for at, column in enumerate(cells):
            if column and at not in columns.values() and sum(map(bool, map(test, column))) > 0.9 * len(column):
                columns.setdefault(role, at)
