"""What one cell says. Each parser takes lower-case text, and gives None for a cell that it cannot read."""

import calendar
import datetime
import re

MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "<na>", "nat"})
_YES = frozenset({"true", "t", "yes", "y", "+", "positive", "pos", "associated", "significant", "causal", "validated"})
_NO = frozenset({"false", "f", "no", "n", "negative", "neg", "ns", "n.s.", "unchanged", "unrelated", "insignificant"})
_DENIAL = re.compile(
    r"(no|not|non|un)[ _-]?(associat|significan|sig\b|chang|differen|validat|confirm|relat|detect|effect)"
)
_MONTHS = [name.lower() for name in calendar.month_abbr]
SPECIES = {
    "hsa": ("homo sapiens", "h. sapiens", "human", "9606"),
    "mmu": ("mus musculus", "m. musculus", "mouse", "mice", "10090"),
    "rno": ("rattus norvegicus", "r. norvegicus", "rat", "rats", "10116"),
    "dre": ("danio rerio", "zebrafish", "7955"),
    "dme": ("drosophila melanogaster", "7227"),
    "cel": ("caenorhabditis elegans", "c. elegans", "6239"),
    "ssc": ("sus scrofa", "pig", "9823"),
    "bta": ("bos taurus", "cattle", "cow", "9913"),
    "gga": ("gallus gallus", "chicken", "9031"),
    "cfa": ("canis familiaris", "canis lupus familiaris", "dog", "9615"),
    "mml": ("macaca mulatta", "rhesus macaque", "9544"),
}
_SPECIES_CODES = {name: code for code, names in SPECIES.items() for name in (code, *names)}


def is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", cell))


def number(cell: str) -> float | None:
    """Also a percentage, or a bound such as `<0.001`, which is taken as its value."""
    bare = cell.strip("<>%≤≥ ").replace("\u2212", "-")
    return float(bare.replace(",", ".")) if is_number(bare) or bare in ("inf", "-inf") else None


def label(cell: str) -> bool | None:
    if is_number(cell):
        return {1.0: True, 0.0: False, -1.0: False}.get(float(cell.replace(",", ".")))
    return True if cell in _YES else False if cell in _NO or _DENIAL.match(cell) else None


def causality(cell: str) -> bool | None:
    return False if cell in MISSING or cell in ("unknown", "unspecified") else label(cell)


def species(cell: str) -> str | None:
    """miRBase's code for it."""
    return _SPECIES_CODES.get(cell.replace("_", " "))


def pmids(cell: str) -> tuple[int, ...] | None:
    if cell in MISSING:
        return (0,)
    if cell.isascii() and cell.isdigit() and len(cell) < 10:
        return (int(cell),)
    if re.fullmatch(r"\d{1,2}([,. '\xa0\u202f]\d{3}){2}", cell):  # Thousands separators.
        return (int(re.sub(r"\D", "", cell)),)
    if re.fullmatch(r"\d\.\d{7}e\+0?7", cell):  # With fewer digits a spreadsheet has rounded it.
        return (round(float(cell)),)
    parts = re.split(r"[;,|\s]+", re.sub(r"pmid:?|[.,]0+$", "", cell).strip(";,| "))
    return tuple(map(int, parts)) if all(re.fullmatch(r"[0-9]{1,9}", part) for part in parts) else None


def date(cell: str) -> tuple[int, int] | None:
    """The year, and the day of the year or 0. Of 03/04/2016, which may be March or April, only the year is taken."""
    if cell in MISSING:
        return 0, 0
    parts = re.findall(r"\d+|[a-z]+", re.sub(r"[ t]\d\d?:\d\d.*|^(\d{4})[.,]0+$", r"\1", cell))
    years = [at for at, part in enumerate(parts) if re.fullmatch(r"(19|20)\d\d", part)]
    if len(years) != 1 or len(parts) > 3:
        return None
    year = int(parts.pop(years[0]))
    named = [_MONTHS.index(part[:3]) for part in parts if part[:3] in _MONTHS]
    numbers = [int(part) for part in parts if part.isdigit() and 1 <= int(part) <= 31]
    if len(named) + len(numbers) < len(parts):
        return None
    if not parts or not (named or years[0] == 0):
        return year, 0
    month, day, *_ = *named[:1], *numbers, 15
    try:
        return year, datetime.date(year, month, day).timetuple().tm_yday
    except ValueError:
        return None
