"""TSV and xlsx in which a user's text stays text."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TextIO

from mda_jax.files import atomic

Sheet = tuple[Sequence[str], Iterable[Sequence[Any]]]  # A header and rows.
_NUMBER = re.compile(r"-\d*\.?\d+([eE][-+]?\d+)?")
_FORMULA_STARTS = ("=", "+", "-", "@")


def _as_text(value: Any) -> Any:
    """A spreadsheet would run a cell that starts like a formula; a leading apostrophe stops it."""
    is_risky = isinstance(value, str) and value.startswith(_FORMULA_STARTS) and not _NUMBER.fullmatch(value)
    return f"'{value}" if is_risky else value


def print_tsv(stream: TextIO, header: Sequence[str], rows: Iterable[Sequence[Any]], delimiter: str = "\t") -> None:
    writer = csv.writer(stream, delimiter=delimiter, lineterminator="\n")
    writer.writerow(map(_as_text, header))
    writer.writerows(map(_as_text, row) for row in rows)


def write_tsv(path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]], delimiter: str = "\t") -> None:
    with atomic(path) as partial, partial.open("w", encoding="utf-8", newline="") as stream:
        print_tsv(stream, header, rows, delimiter)


def write_xlsx(path: Path, sheets: Mapping[str, Sheet]) -> None:
    import xlsxwriter

    options = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}
    with atomic(path) as partial, partial.open("wb") as file, xlsxwriter.Workbook(file, options) as book:
        bold = book.add_format({"bold": True})
        for name, (header, rows) in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.add_write_handler(str, lambda sheet, *arguments: sheet.write_string(*arguments))  # Even "{=1}".
            sheet.write_row(0, 0, header, bold)
            for index, row in enumerate(rows, start=1):
                sheet.write_row(index, 0, row)
            sheet.freeze_panes(1, 0)
            sheet.autofit()
