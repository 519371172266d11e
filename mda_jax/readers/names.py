"""The names in a column's cells: checked, split where a cell lists several, and numbered."""

import re
from collections.abc import Callable, Collection, Sequence

import numpy as np

from mda_jax.data.dataset import Account
from mda_jax.data.names import listed_mirnas, looks_like_mirna, name_key, standard_mirna_name, tidy
from mda_jax.errors import InputError
from mda_jax.readers import cells
from mda_jax.readers.columns import Column
from mda_jax.readers.hierarchy import bundled_hierarchy
from mda_jax.readers.options import OptionError, Remedy

Where = Callable[[int], str]  # Locates a row's index in its file.
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = re.compile(
    rf"\d{{1,2}}[- ]{_MONTH}([- ]\d{{2,4}})?|{_MONTH}[- ]\d{{2,4}}|\d{{1,4}}([-/.])\d{{1,2}}\4\d{{1,4}}([ t][\d:]+)?",
    re.IGNORECASE,
)
_HARD = re.compile(r"[;|\n]+(?![^(]*\))")  # Not the semicolon of t(8;21).
_SOFT = re.compile(r"(,|/|&| and )")  # These are also found inside names.
_MOST_PIECES = 200


def check_names(names: Sequence[str], where: Where) -> None:
    """Refuse names that a spreadsheet, a stray quote or a wrong encoding has damaged."""
    for name in dict.fromkeys(names):
        if _DATE.fullmatch(name):
            raise InputError(
                f"{where(names.index(name))}: {name!r} is a date where a name should be. A spreadsheet has "
                "probably converted it; restore the name and format the column as text."
            )
        if re.search(r"\n.*\S[,;|\t]\S", name):
            raise InputError(f"{where(names.index(name))}: a quotation mark joins several rows into one name.")
        if not name.isascii():
            from ftfy.badness import is_bad

            if is_bad(tidy(name)):
                raise InputError(f"{where(names.index(name))}: {name!r} is garbled. Save the whole file as UTF-8.")


def index_names(names: Sequence[str], account: Account) -> tuple[tuple[str, ...], np.ndarray]:
    """The distinct entities as first written, sorted so that row order is irrelevant, and each name's index."""
    keys = {name: name_key(name) for name in dict.fromkeys(names)}
    first: dict[str, str] = {}
    for name, key in keys.items():
        if first.setdefault(key, tidy(name)) != tidy(name):
            account.respelled[tidy(name)] = first[key]
    position = {key: index for index, key in enumerate(sorted(first))}
    return tuple(first[key] for key in position), np.array([position[keys[name]] for name in names], int)


def split_lists(column: Column, role: str, lists: str, where: Where) -> dict[str, list[str]]:
    """The items of each cell that lists several names. `lists` is the option of that name."""
    if lists == "whole":
        return {}
    alone = {name_key(value) for value in column.values if not (_HARD.search(value) or _SOFT.search(value))}
    found = {}
    for cell in column.values:
        items = _mirnas_in(cell) if role == "mirna" else None
        if items is None:
            parts = _stripped(_HARD.split(cell))
            known = [_is_name(part, role, alone) for part in parts] if len(parts) > 1 else [True]
            if lists == "auto" and (not any(known) or (role == "mirna" and _starts_a_list(cell))):
                raise OptionError(
                    f"{where(column.cells.index(cell))}: {cell!r} may be one name or a list.",
                    Remedy("To split at every ; and |", "lists", "split"),
                    Remedy("To keep cells whole", "lists", "whole"),
                )
            items = [item for part in parts for item in _soft_items(part, role, alone)]
        if items and items != [cell]:
            found[cell] = items
    return found


def _stripped(parts: Sequence[str]) -> list[str]:
    return [part.strip() for part in parts if part.strip()]


def _mirnas_in(cell: str) -> list[str] | None:
    """None unless every item is a miRNA. `miR-221/222` and `miR-34a, b` are shorthand for two."""
    if "/" not in cell and looks_like_mirna(cell):
        return [cell]
    parts = _stripped(re.split(r"[;|,&+\n]| and |\s+(?=hsa-|mir|let)", cell, flags=re.IGNORECASE))
    items = [name for part in parts for name in listed_mirnas(part)]
    for listed in (items, listed_mirnas("/".join(part.lstrip("-") for part in parts))):
        if len(listed) > 1 and all(map(looks_like_mirna, listed)):
            return listed
    return None


def _starts_a_list(cell: str) -> bool:
    first, *others = re.split(r"[,/]", cell)
    return bool(others) and looks_like_mirna(first)


def _is_name(text: str, role: str, alone: Collection[str]) -> bool:
    """Whether it is a known name, or one that the column also has in a cell of its own."""
    return name_key(text) in alone or bool(
        looks_like_mirna(text) if role == "mirna" else bundled_hierarchy().keys_of(text)
    )


def _soft_items(text: str, role: str, alone: Collection[str]) -> list[str]:
    """Split "lung cancer, breast cancer" but not "Carcinoma, Renal Cell": only if every item is a name."""
    pieces = _SOFT.split(text)
    if not 1 < len(pieces) < _MOST_PIECES or _is_name(text, role, ()):
        return [text]
    # The fewest items that cover the pieces from each one on.
    best: dict[int, list[str]] = {len(pieces) + 1: []}
    for start in range(len(pieces) - 1, -1, -2):
        for end in range(min(start + 10, len(pieces) + 1), start, -2):
            item = "".join(pieces[start : end - 1]).strip()
            if end in best and item != text and (not item or _is_name(item, role, alone)):
                best[start] = [*filter(None, [item]), *best[end]]
                break
    return best.get(0) or [text]


def in_species(name: str, species: str) -> str:
    """A name that keeps another species' miRNA apart from the human one: `mmu-miR-21`, or `MALAT1 (rabbit)`."""
    code = cells.species(species.lower())
    if species.lower() in cells.MISSING or code == "hsa":
        return name
    if not looks_like_mirna(name) or not code or "-" not in standard_mirna_name(name):
        return f"{name} ({cells.SPECIES[code][0] if code else species})"
    return f"{code}-" + re.sub(r"^(?!mir|let)[a-z]{3,4}[-_. ]", "", name, flags=re.IGNORECASE)
