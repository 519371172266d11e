"""Refusing a table in which a column with no role could change which pairs are associations."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from mda_jax.data.names import mirna_stem, standard_mirna_name
from mda_jax.readers import cells
from mda_jax.readers.columns import HEADERS, Column, letters
from mda_jax.readers.hierarchy import bundled_hierarchy
from mda_jax.readers.options import OptionError, Remedy
from mda_jax.readers.roles import IDENTIFIER, Roles

# Headers of columns that describe a report and cannot deny it.
_DESCRIPTIVE = (
    r".*(note|comment|remark|description|sentence|title|author|journal|article|abstract|source|database|method|assay"
    r"|technique|platform|experiment|tissue|sample|specimen|cellline|celltype|gene|genesymbol|target|pathway|function"
    r"|family|sequence|chromosome|chr|strand|arm|category|evidence|url|link|doi|reference|paper|year|date)s?"
)
_ABOUT_A_NAME = r".*(root|parent|category|class|group|synonym|alias|former|family|cluster|system).*"
_P_VALUE = r"(adj)?(p|q)(val|value|adj|adjusted)?|fdr|adjustedp(value)?"
_DIRECTION = re.compile(r"(up|down|over|under)([- ]?(regulat|express)\w+)?|(in|de)creased?|high(er)?|low(er)?")
_FEW_VALUES = 6


def check_unused(origin: str, unused: Sequence[Column], roles: Roles, *, filtered: bool, labels_declined: bool) -> None:
    """`filtered` says that the user has chosen the rows, so that scores have had their say."""
    scores_matter = not filtered and "label" not in roles
    for column in unused:
        if role := _more_names(column, roles):
            raise OptionError(
                f"{origin} has {role} names in both {roles[role]} and {column}. Put one pair on each row.",
                Remedy(f"To read only {roles[role]}", "columns.ignore", column.number),
            )
    # A kind of evidence, too, may turn out to hold "not associated".
    for column in () if labels_declined else [*unused, *filter(None, [roles.get("category")])]:
        if _divides_the_rows(column):
            values = ", ".join(map(repr, list(column.values)[:_FEW_VALUES]))
            raise OptionError(
                f"In {origin}, {column} holds only {values}, and may say which rows are associations.",
                *_selections(column, roles),
                Remedy("To ignore it", "columns.ignore", column.number),
            )
    if scores_matter and (scores := list(filter(_is_score, unused))):
        p_values = [own for own in scores if own.is_called(_P_VALUE)]
        column = max(p_values, key=lambda own: bool(re.search("adj|fdr|q", letters(own.header))), default=scores[0])
        raise OptionError(
            f"In {origin}, {column} holds numbers that may say which rows are associations.",
            Remedy("To set a threshold, such as this one", "keep", _name(column) + ("<0.05" if p_values else ">=0.5")),
            Remedy("To count every row", "columns.ignore", ",".join(str(own.number) for own in scores)),
        )


def _name(column: Column) -> str:
    return column.header if re.fullmatch(r"[A-Za-z][\w. ]*", column.header) else str(column.number)


def _selections(column: Column, roles: Roles) -> Iterator[Remedy]:
    if column.all(cells.label) and "label" not in roles:
        yield Remedy("If so", "columns.label", column.number)
    else:
        value = max(column.values, key=lambda value: {True: 2, None: 1, False: 0}[cells.label(value.lower())])
        yield Remedy(f"To keep only the rows with {value!r}", "keep", f"{_name(column)}={value}")


def _more_names(column: Column, roles: Roles) -> str:
    """The role of which a column holds other names than the role's own column does, if any."""
    if column.is_called(_ABOUT_A_NAME):
        return ""
    for role, are_same in (("mirna", _same_mirna), ("disease", _same_disease)):
        if role not in roles:
            continue
        numbered = re.sub(r"\d+$", "", letters(column.header))
        is_twin = bool(numbered) and numbered == re.sub(r"\d+$", "", letters(roles[role].header))
        is_prose = column.is_called(_DESCRIPTIVE) and not re.fullmatch(HEADERS[role][0], numbered)
        if is_twin or (not is_prose and _share_of_whole_names(column, role) > 0.5):
            both = set(zip(roles[role].cells, column.cells, strict=True))
            if not all(are_same(ours, theirs) for ours, theirs in both if theirs in column.values):
                return role
    return ""


def _share_of_whole_names(column: Column, role: str) -> float:
    """Sentences may start with a name, so only short cells count."""
    is_short = column.share(lambda cell: len(cell.split()) <= (3 if role == "mirna" else 8)) > 0.5
    return getattr(column, f"{role}_share") if is_short else 0


def _same_mirna(name: str, other: str) -> bool:
    is_accession = any(re.fullmatch(r"mi(mat)?\d+", standard_mirna_name(own)) for own in (name, other))
    return is_accession or mirna_stem(name) == mirna_stem(other)


def _same_disease(name: str, other: str) -> bool:
    """Also true of a MeSH ID, and of a broader class."""
    hierarchy = bundled_hierarchy()
    key, other_key = hierarchy.key(name), hierarchy.key(other)
    return key == other_key or other_key in hierarchy.ancestors(key) or other.upper().endswith(other_key)


def _divides_the_rows(column: Column) -> bool:
    values = {value.lower() for value in column.values}
    if len(values) > _FEW_VALUES or column.is_called(IDENTIFIER) or _is_row_number(column):
        return False
    labels = {cells.label(value) for value in values}
    if False in labels and (None not in labels or not column.all(cells.number)):
        return True
    is_measured = column.all(cells.number) and not all(map(str.isdigit, values))  # That is a score.
    if is_measured or column.is_called(_DESCRIPTIVE) or all(map(_DIRECTION.fullmatch, values)):
        return False
    has_blanks = column.values.total() < len(column.cells)  # As beside a tick or a "+".
    return len(values) + (has_blanks and len(values) == 1) == 2 and len(column.cells) > 2


def _is_row_number(column: Column) -> bool:
    if column.header or len(column.cells) < 2 or not all(cell.isdecimal() for cell in column.cells):
        return False
    return column.number == 1 or all(int(after) == int(before) + 1 for before, after in pairwise(column.cells))


def _is_score(column: Column) -> bool:
    if column.is_called(IDENTIFIER) or column.is_called(r"chr(omosome)?|start|end|.*year") or _is_row_number(column):
        return False
    is_constant = len(column.values) == 1 and len(column.cells) > 1 and not column.is_called(_P_VALUE)
    return not is_constant and column.share(lambda cell: cells.number(cell.lower()) is not None) > 0.5
