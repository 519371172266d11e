"""Tables with one reported pair to a row."""

import re
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from mda_jax.data.dataset import Account, Associations, Records, check_size
from mda_jax.data.mesh import Mesh
from mda_jax.data.names import name_key, tidy
from mda_jax.errors import InputError
from mda_jax.readers.columns import FALSE_WORDS, TRUE_WORDS, Layout, find_layout
from mda_jax.readers.mesh import bundled_mesh
from mda_jax.readers.tables import Table

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = re.compile(
    rf"\d{{1,2}}[- ]{_MONTH}([- ]\d{{2,4}})?|{_MONTH}[- ]\d{{2,4}}|\d{{1,4}}([-/.])\d{{1,2}}\4\d{{1,4}}([ t][\d:]+)?",
    re.IGNORECASE,
)
_MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "<na>", "nat"})


def check_names(names: Sequence[str], where: Callable[[int], str]) -> None:
    """Refuse names that a spreadsheet or a stray quote has damaged. `where` locates an index."""
    for name in dict.fromkeys(names):
        if _DATE.fullmatch(name):
            raise InputError(
                f"{where(names.index(name))}: {name!r} is a date where a name should be. A spreadsheet has "
                "probably converted it; restore the name and format the column as text."
            )
        if re.search(r"\n.*[,;|]", name):
            raise InputError(f"{where(names.index(name))}: a quotation mark joins several rows into one name.")


def index_names(names: Sequence[str], account: Account) -> tuple[tuple[str, ...], np.ndarray]:
    """The distinct entities as first written, sorted so that row order is irrelevant, and each name's index."""
    keys = {name: name_key(name) for name in dict.fromkeys(names)}
    first: dict[str, str] = {}
    for name, key in keys.items():
        if first.setdefault(key, tidy(name)) != tidy(name):
            account.respelled[tidy(name)] = first[key]
    position = {key: index for index, key in enumerate(sorted(first))}
    return tuple(first[key] for key in position), np.array([position[keys[name]] for name in names], int)


def read_pairs(table: Table, chosen_columns: Mapping[str, str], has_header: bool = False) -> Associations:
    """`has_header` says that the first row is the header; otherwise one is looked for."""
    layout = find_layout(table, chosen_columns, has_header)
    body = table.starting_at(layout.first_row)
    _check_widths(body, layout)
    account = Account(
        columns={
            role: layout.header[at] if at < len(layout.header) else f"column {at + 1}"
            for role, at in layout.columns.items()
        },
        rows_read=len(table.rows) - bool(layout.header),
    )
    account.skip("above the table", table.numbers[: layout.first_row - bool(layout.header)])
    body = _drop_nameless(body, layout, account)

    def cells(role: str) -> list[str]:
        return _column(body, layout.columns.get(role))

    for role in ("mirna", "disease"):
        check_names(cells(role), body.where)
    mirnas, rows = index_names(cells("mirna"), account)
    diseases, columns = index_names(cells("disease"), account)
    check_size(len(mirnas), len(diseases), table.origin)
    positive = np.ones(len(rows), bool)
    if "label" in layout.columns:
        positive = np.array(_parse(body, cells("label"), _label, "label", "0 or 1"))
    account.skip("labelled 0", np.array(body.numbers)[~positive].tolist())
    if not positive.any():
        raise InputError(f"{table.origin} has no association: every row is labelled 0 or lacks a name.")

    pmids = _parse(body, cells("pmid"), _pmids, "pmid", "a PubMed ID")
    years = np.array(_parse(body, cells("year"), _year, "year", "a year"))
    causal = np.array([cell.lower() in TRUE_WORDS or cell.lower() == "causal" for cell in cells("causal")])
    row_of = np.repeat(np.arange(len(rows)), list(map(len, pmids)))  # A cell may list several papers.
    flat_pmids = np.array([pmid for cell in pmids for pmid in cell])
    records = Records(rows[row_of], columns[row_of], flat_pmids, years[row_of], causal[row_of])
    hints = {column: hint for column, hint in zip(columns.tolist(), cells("mesh"), strict=True) if hint}
    mesh_hints = tuple(hints.get(column, "") for column in range(len(diseases)))
    return Associations(mirnas, diseases, _distinct(records.select(positive[row_of])), account, mesh_hints)


def find_descriptors(found: Associations, mesh: Mesh) -> tuple[str, ...]:
    """Each disease's MeSH ID: by its own name, else by the file's MeSH column, which in HMDD has some slips."""
    by_name = list(map(mesh.resolve, found.diseases))
    by_hint = [hint and mesh.resolve(hint) for hint in found.mesh_hints or ("",) * len(by_name)]
    both = list(zip(by_name, by_hint, strict=True))
    if conflicts := [name for name, ids in zip(found.diseases, both, strict=True) if all(ids) and ids[0] != ids[1]]:
        found.account.notes.append(
            f"For {len(conflicts)} diseases, such as {conflicts[0]}, name and MeSH column disagree; the name won."
        )
    return tuple(own or hinted for own, hinted in both)


def _column(table: Table, at: int | None) -> list[str]:
    return [""] * len(table.rows) if at is None else [row[at] if at < len(row) else "" for row in table.rows]


def _check_widths(body: Table, layout: Layout) -> None:
    """An unquoted comma would cut "Carcinoma, Renal Cell" down to "Carcinoma"."""
    widths = [len(row) for row in body.rows]
    expected = len(layout.header) or min(width for width in widths if width > max(layout.columns.values()))
    has_free_text, at = expected > len(layout.columns) and not layout.header, layout.columns["disease"]
    for index, row in enumerate(body.rows):
        if len(row) > expected and (
            (any(row[expected:]) and not has_free_text)
            or (row[at + 1] and bundled_mesh().resolve(" ".join(row[at : at + 2])))
        ):
            raise InputError(
                f"{body.where(index)} has {len(row)} cells where {expected} were expected. "
                "Put quotation marks around any name that holds the separator."
            )


def _drop_nameless(body: Table, layout: Layout, account: Account) -> Table:
    mirna_at, disease_at = layout.columns["mirna"], layout.columns["disease"]
    header = (layout.header[mirna_at], layout.header[disease_at]) if layout.header else None
    kept = Table(body.origin, [], [])
    names = zip(_column(body, mirna_at), _column(body, disease_at), strict=True)
    for row, number, (mirna, disease) in zip(body.rows, body.numbers, names, strict=True):
        if mirna.lower() in _MISSING or disease.lower() in _MISSING:
            account.skip("a name is missing", [number])
        elif (mirna, disease) == header:
            account.skip("repeats the header", [number])
        else:
            kept.rows.append(row)
            kept.numbers.append(number)
    return kept


def _parse(body: Table, cells: list[str], parse: Callable[[str], object], role: str, expected: str) -> list:
    parsed = {cell: parse(cell.lower()) for cell in dict.fromkeys(cells)}
    for cell, value in parsed.items():
        if value is None:
            raise InputError(
                f"{body.where(cells.index(cell))}: {cell!r} is not {expected}. "
                f"Correct it, or set data.columns.{role}=none to ignore the column."
            )
    return [parsed[cell] for cell in cells]


def _label(cell: str) -> bool | None:
    return True if cell in TRUE_WORDS else False if cell in FALSE_WORDS else None


def _pmids(cell: str) -> tuple[int, ...] | None:
    if cell in _MISSING:
        return (0,)
    if re.fullmatch(r"\d{1,2}([,. '\xa0\u202f]\d{3}){2}", cell):  # Thousands separators.
        return (int(re.sub(r"\D", "", cell)),)
    if re.fullmatch(r"\d\.\d{7}e\+0?7", cell):  # With fewer digits a spreadsheet has rounded it.
        return (round(float(cell)),)
    parts = re.split(r"[;,|\s]+", re.sub(r"pmid:?|[.,]0+$", "", cell).strip(";,| "))
    return tuple(map(int, parts)) if all(re.fullmatch(r"[0-9]{1,9}", part) for part in parts) else None


def _year(cell: str) -> int | None:
    match = re.fullmatch(r"((?:19|20)\d\d)([.,]0+|-\d\d-\d\d.*)?", cell)
    return 0 if cell in _MISSING else int(match[1]) if match else None


def _distinct(records: Records) -> Records:
    """One record per pair and paper, in a fixed order; causal if any of its rows says so."""
    records = records.select(np.lexsort((~records.causal, records.year, records.pmid, records.disease, records.mirna)))
    identity = np.stack(records[:4])
    return records.select(np.r_[True, (identity[:, 1:] != identity[:, :-1]).any(axis=0)])
