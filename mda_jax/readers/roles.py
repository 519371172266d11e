"""Which column of a table of pairs is which: by setting, else by header and content together."""

import re
from collections.abc import Callable, Sequence

from mda_jax.errors import InputError
from mda_jax.readers import cells
from mda_jax.readers.columns import HEADERS, Column, letters
from mda_jax.readers.options import OptionError, Remedy, TableOptions

Roles = dict[str, Column]
IDENTIFIER = r"(.*(id|ids|entrez|omim|icd\d*(cm)?|accession)|no|nr|num|number|index|row|serial|unnamed\d+)"
NAMES = ("mirna", "disease")
_SURE_HEADERS = {"mirna": 2, "disease": 1}  # How many of a role's patterns can mean nothing else.


def find_column(origin: str, columns: Sequence[Column], name: str, key: str) -> Column:
    """By its header, or by its number from 1."""
    fitting = [own for own in columns if name in (str(own.number), own.header)]
    fitting = fitting or [own for own in columns if letters(name) and letters(name) == letters(own.header)]
    if len(fitting) != 1:
        present = ", ".join(f"{own.number} ({own.header or own.cells[0]})" for own in columns)
        raise InputError(f"{key} is {name!r}, but {origin} has the columns {present}. Give one header or number.")
    return fitting[0]


def chosen_roles(origin: str, columns: Sequence[Column], options: TableOptions) -> Roles:
    given = {role: getattr(options.columns, role) for role in HEADERS}
    roles = {
        role: find_column(origin, columns, name, f"The {role} column")
        for role, name in given.items()
        if name and (name != "none" or role in NAMES)
    }
    if len(set(roles.values())) < len(roles):
        raise InputError(f"One column of {origin} was given two roles. Give each its own.")
    return roles


def _by_header(role: str, free: Sequence[Column], patterns: slice = slice(None)) -> Column | None:
    return next((own for pattern in HEADERS[role][patterns] for own in free if own.is_called(pattern)), None)


def find_names(origin: str, columns: Sequence[Column], chosen: Roles, disease_needed: bool) -> Roles:
    """Add the columns of miRNAs and diseases. A header that could mean something else yields to the content."""
    roles = dict(chosen)

    def free() -> list[Column]:
        return [own for own in columns if own.values and own not in roles.values()]

    for role in (role for role in NAMES if role not in roles):
        others = tuple(other for other in HEADERS if other not in NAMES)
        unclaimed = [own for own in free() if not any(_by_header(other, [own]) for other in others)]
        sure = _by_header(role, free(), slice(_SURE_HEADERS[role]))
        named = sure or _by_header(role, free())
        if named and getattr(named, f"{role}_share") > 0.5:
            roles[role] = named
            continue
        fullest = max(unclaimed, key=lambda own: getattr(own, f"{role}_share"), default=None)
        share = getattr(fullest, f"{role}_share", 0)
        if sure and fullest and fullest is not sure and share > 0.5:
            raise OptionError(
                f"In {origin}, the header says that {sure} has the {role} names, but they seem to be in {fullest}.",
                Remedy(f"To read {fullest}", f"columns.{role}", fullest.number),
                Remedy(f"To read {sure}", f"columns.{role}", sure.number),
            )
        if found := fullest if share > (0.5 if named else 0.25) else named:
            roles[role] = found

    missing = [role for role in NAMES if role not in roles and (role == "mirna" or disease_needed)]
    text = [own for own in free() if not own.all(cells.number) and not own.all(cells.label)]
    if missing and len(text) != len(missing):
        likeliest = (text or free())[:1]
        raise OptionError(
            f"Cannot tell which column of {origin} holds the {missing[0]} names."
            + ("" if likeliest else " It needs two columns, separated by tabs, commas or semicolons."),
            *(Remedy(f"If it is {own}", f"columns.{missing[0]}", own.number) for own in likeliest),
        )
    roles |= zip(missing, text, strict=False)
    if "disease" in roles and roles["disease"].mirna_share > 0.5:
        raise InputError(f"{origin} has miRNAs in {roles['disease']}, where the diseases should be.")
    return roles


def _looks_like(pattern: str, parse: Callable[[str], object]) -> Callable[[Column], bool]:
    return lambda own: own.share(lambda cell: re.search(pattern, cell) and parse(cell.lower())) > 0.9


# Roles that are also known by their content, under a header that does not say otherwise.
_BY_CONTENT: dict[str, Callable[[Column], bool]] = {
    "label": lambda own: own.all(cells.label) and (not own.header or own.is_called("class|y|target|truth|link")),
    "species": lambda own: own.share(lambda cell: not cell.isdigit() and cells.species(cell.lower())) > 0.5,
    "year": _looks_like(r"\b(19|20)\d\d\b", cells.date),
    "pmid": _looks_like(r"^(PMID:? ?)?\d{7,8}\b", cells.pmids),
}


def find_others(columns: Sequence[Column], names: Roles, options: TableOptions) -> tuple[Roles, list[Column]]:
    """Add the optional roles. Also returns the columns that a setting of `none` turned down."""
    roles = dict(names)
    declined: list[Column] = []
    for find in (_by_header, _by_content):
        for role in (role for role in HEADERS if role not in roles and role not in NAMES):
            free = [own for own in columns if own.values and own not in (*roles.values(), *declined)]
            found = find(role, free)
            if found and getattr(options.columns, role) == "none":
                declined.append(found)
            elif found and not (role in ("category", "sentence") and found.all(cells.number)):
                roles[role] = found
    return roles, declined


def _by_content(role: str, free: Sequence[Column]) -> Column | None:
    fits = _BY_CONTENT.get(role)
    return next(
        (own for own in free if fits and (role == "species" or not own.is_called(IDENTIFIER)) and fits(own)), None
    )
