"""Files of rows and cells: delimited text or workbooks, compressed or not."""

import csv
import gzip
import io
import re
import statistics
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any, NamedTuple

from mda_jax.errors import InputError
from mda_jax.readers.options import OptionError, Remedy

MAX_FILE_BYTES = 1 << 30
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DELIMITERS = ";|,"  # In order of preference, since disease names hold commas and seldom the others.
_TABBED_SHARE = 0.4
_OPEN_CELL = re.compile(r'\t"(?:[^"]|"")*+\Z')
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]  # The first that fits is taken.


class Table(NamedTuple):
    """The non-empty rows of a file as trimmed text, with their row numbers in it."""

    origin: str
    rows: list[list[str]]
    numbers: list[int]

    def where(self, index: int) -> str:
        return f"{self.origin}, row {self.numbers[index]}"

    def starting_at(self, index: int) -> "Table":
        return Table(self.origin, self.rows[index:], self.numbers[index:])

    def select(self, indices: Sequence[int]) -> "Table":
        return Table(self.origin, [self.rows[at] for at in indices], [self.numbers[at] for at in indices])


def resource_rows(name: str) -> list[list[str]]:
    """The rows below the header of a table that ships with the package."""
    lines = (Path(__file__).with_name("resources") / name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines[1:]]


def read_bytes(path: Path) -> bytes:
    """A file's content, unpacked if it is gzipped or is a zip of one file."""
    try:
        with _opened(path) as file:
            content = b"" if (too_large := path.stat().st_size > MAX_FILE_BYTES) else file.read(MAX_FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile, RuntimeError) as error:  # The last: a password.
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from None
    if too_large or len(content) > MAX_FILE_BYTES:
        raise InputError(f"{path} holds more than the limit of 1 GiB. Drop the columns that are not needed.")
    return content


def _opened(path: Path) -> IO[bytes] | gzip.GzipFile:
    if path.suffix.lower() != ".zip":
        return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")
    with zipfile.ZipFile(path) as archive:
        members = [name for name in archive.namelist() if not re.search(r"/$|^__MACOSX/|(^|/)\.", name)]
        if len(members) != 1:
            raise InputError(f"{path} holds {len(members)} files. Unpack it, and name the one with the pairs.")
        return archive.open(members[0])


def _decode(content: bytes, origin: Path) -> str:
    from charset_normalizer import from_bytes

    readings = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1.0)
    text = min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding), default=None)
    if text is None or "\0" in str(text):
        raise InputError(f"{origin} is neither text nor a workbook. Save it as CSV, TSV or xlsx.")
    return str(text).lstrip("\ufeff")


def read_text(path: Path) -> str:
    return _decode(read_bytes(path), path)


def cell_text(value: Any) -> str:
    """A spreadsheet's or data frame's value as text: 3.0 is `3`, and a missing value is empty."""
    if isinstance(value, float):
        return "" if value != value else str(int(value)) if value.is_integer() else str(value)
    return "" if value is None else str(value)


def make_table(origin: str, rows: Sequence[Sequence[str]]) -> Table:
    trimmed = [[cell.strip() for cell in row] for row in rows]
    numbers = [number for number, row in enumerate(trimmed, start=1) if any(row)]
    if not numbers:
        raise InputError(f"{origin} is empty.")
    return Table(origin, [trimmed[number - 1] for number in numbers], numbers)


def frame_table(frame: Any) -> Table:
    """A pandas DataFrame, with its index as a column unless that only numbers the rows."""
    is_numbered = frame.index.nlevels == 1 and frame.index.dtype.kind in "iu"
    has_header, frame = frame.columns.dtype.kind not in "iu", frame.reset_index(drop=is_numbered)
    cells = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    rows = ([list(frame.columns)] if has_header else []) + cells
    return make_table("The data frame", [[cell_text(value) for value in row] for row in rows])


def read_table(path: Path, sheet: str = "") -> Table:
    """Read delimited text, or a workbook's only filled sheet or the one named."""
    content = read_bytes(path)
    if content.startswith(_WORKBOOK_SIGNATURES):
        return make_table(str(path), workbook_rows(content, path, sheet))
    if sheet:
        raise InputError(f"{path} is text, so it has no sheet {sheet!r}.")
    return make_table(str(path), _delimited_rows(_decode(content, path), path))


def workbook_rows(content: bytes, path: Path, sheet: str = "") -> list[list[str]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=path.suffix != ".ods") for name in book.sheet_names
        }
    except CalamineError as error:
        raise InputError(f"{path} is not a readable workbook ({error}). Save it again as xlsx.") from None
    filled = [name for name in sheets if sheets[name].height]
    if not filled:
        return []
    if sheet not in filled and (sheet or len(filled) > 1):
        cause = f"{path} has the sheets {', '.join(filled)}" + (
            f", and no {sheet!r}. Name one of them." if sheet else "."
        )
        raise OptionError(cause, *([] if sheet else [Remedy("To read the first", "sheet", filled[0])]))
    chosen = sheets[sheet or filled[0]]
    rows = [[cell_text(value) for value in row] for row in chosen.to_python(skip_empty_area=False)]
    for (top, column), (bottom, _) in chosen.merged_cell_ranges or ():  # One name beside several rows.
        for row in rows[top + 1 : bottom + 1]:
            row[column : column + 1] = rows[top][column : column + 1]
    return rows


def _delimited_rows(text: str, path: Path) -> list[list[str]]:
    lines = io.StringIO(text, newline=None).readlines()
    lines_with = {mark: sum(mark in line for line in lines) for mark in "\t" + _DELIMITERS}
    if lines_with["\t"] > _TABBED_SHARE * max(lines_with.values()):
        return _tabbed_rows(lines)
    delimiter = max(_DELIMITERS, key=lambda mark: lines_with[mark]) if any(lines_with.values()) else ","
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    rows: list[list[str]] = []
    try:
        rows.extend(reader)
    except csv.Error:
        raise InputError(f"{path}, row {len(rows) + 1}: a quotation mark is not closed where its cell ends.") from None
    return rows


def _tabbed_rows(lines: list[str]) -> list[list[str]]:
    """Line by line, since HMDD's free text has stray quotes that would swallow the rows after them."""
    usual_tabs = statistics.mode(line.count("\t") for line in lines if "\t" in line)
    rows, remaining = [], iter(lines)
    for line in remaining:
        # Only a row that stops short inside a quoted cell goes on in the next line.
        while line.count("\t") < usual_tabs and _OPEN_CELL.search(line):
            line += next(remaining, '"')
        rows.append(_split_at_tabs(line))
    return rows


def _split_at_tabs(line: str) -> list[str]:
    if '"' in line:
        try:
            return next(csv.reader([line], delimiter="\t", skipinitialspace=True, strict=True))
        except csv.Error:
            pass
    return line.split("\t")
