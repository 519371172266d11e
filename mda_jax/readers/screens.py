"""A user's experiment: a table of differential expression, or a plain list of miRNAs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from mda_jax.data.names import looks_like_mirna
from mda_jax.errors import InputError
from mda_jax.readers import cells, rows
from mda_jax.readers.columns import Column, split_columns
from mda_jax.readers.header import split_header
from mda_jax.readers.names import check_names, in_species
from mda_jax.readers.options import OptionError, Remedy, TableOptions
from mda_jax.readers.roles import chosen_roles, find_column, find_names, find_others
from mda_jax.readers.tables import Table, make_table, read_table
from mda_jax.readers.unused import check_unused
from mda_jax.settings import Settings, setting

_ADJUSTED = r"padj|fdr|adjp(val|value)?|p(val|value)?adj(usted)?|adjustedp(value)?|q(val|value)"
_RAW = r"p|pval|pvalue"
_FOLD_CHANGE = r"log2?(fc|foldchange)|lfc"


@dataclass(frozen=True)
class Thresholds(Settings):
    padj: float = setting(0.05, "A row is significant if its adjusted p is below this.", high=1.0)
    lfc: float = setting(0.0, "And if its log2 fold change is at least this, up or down.", low=0)
    p_column: str = setting("", "The column of p-values, if not padj, FDR or adj.P.Val.")
    lfc_column: str = setting("", "The column of log2 fold changes, if not log2FoldChange or logFC.")

    @classmethod
    def taken_from(cls, options: dict[str, Any]) -> Self:
        """Removes its own keys from `options`, which leaves those of the table."""
        return cls.from_dict({key: options.pop(key) for key in cls.describe() if key in options})


class Screen(NamedTuple):
    """Each array is (rows,)."""

    given: Sequence[str]
    names: Sequence[str]  # With the species, where the table has one.
    is_significant: np.ndarray
    p: np.ndarray  # NaN where there is none, like the next.
    fold_change: np.ndarray
    columns: list[Column]  # All of the table's own but the names.
    note: str


def read_screen(source: Path | Table, options: TableOptions, thresholds: Thresholds) -> Screen:
    table = source if isinstance(source, Table) else read_table(source, options.sheet)
    if all(looks_like_mirna(cell) for row in table.rows for cell in row if cell) and len(table.rows) == 1:
        table = make_table(table.origin, [[cell] for cell in table.rows[0]])  # A list on one line.
    header, body = split_header(table, options)
    rows.check_widths(body, header)
    columns, origin = split_columns(body, header), table.origin
    ignored = [find_column(origin, columns, name, "A column to ignore") for name in options.columns.ignore]
    usable = [own for own in columns if own not in ignored]
    roles = find_names(origin, usable, chosen_roles(origin, columns, options), disease_needed=False)
    roles, _ = find_others(usable, roles, options)
    check_names(roles["mirna"].cells, body.where)
    tests = {test: rows.passing(body, columns, test) for test in options.keep}
    tested = [column for column, _ in tests.values()]
    if "disease" in roles and len(roles["disease"].values) > 1 and roles["disease"] not in tested:
        first = f"{roles['disease'].number}={next(iter(roles['disease'].values))}"
        raise OptionError(
            f"{origin} is about several diseases, in {roles['disease']}.", Remedy("To take the first", "keep", first)
        )

    p_column = _named(origin, usable, thresholds.p_column, _ADJUSTED, "p_column")
    fold_column = _named(origin, usable, thresholds.lfc_column, _FOLD_CHANGE, "lfc_column")
    raw = next((own for own in usable if own.is_called(_RAW)), None)
    if raw and not (p_column or tests or "label" in roles):
        raise OptionError(
            f"{origin} has no adjusted p-values.", Remedy(f"To use those of {raw}", "p_column", raw.number)
        )
    if thresholds.lfc and not fold_column:
        raise InputError(
            f"{origin} has no log2 fold changes to set a threshold on. Name their column with --lfc-column."
        )
    unused = [own for own in usable if own.values and own not in (*roles.values(), *tested, p_column, fold_column)]
    check_unused(
        origin, unused, roles, filtered=bool(p_column or tests or thresholds.lfc), labels_declined=bool(p_column)
    )

    p, fold_change = _numbers(body, p_column), _numbers(body, fold_column)
    passed = {test: own for test, (_, own) in tests.items()}
    if p_column:
        is_bound = np.array([cell.startswith("<") for cell in p_column.cells])
        passed[f"{p_column.header or p_column} < {thresholds.padj:g}"] = (p < thresholds.padj) | (
            is_bound & (p == thresholds.padj)
        )
    elif label := roles.get("label"):
        passed[f"{label.header or label} is yes"] = np.array([bool(cells.label(cell.lower())) for cell in label.cells])
    if fold_column and thresholds.lfc:
        passed[f"|{fold_column.header or fold_column}| >= {thresholds.lfc:g}"] = np.abs(fold_change) >= thresholds.lfc
    given = roles["mirna"].cells
    return Screen(
        given,
        list(map(in_species, given, roles["species"].cells)) if "species" in roles else given,
        np.all([np.ones(len(given), bool), *passed.values()], axis=0),
        p,
        fold_change,
        [own for own in columns if own is not roles["mirna"] and (own.header or own.values)],
        f"Significant: {' and '.join(passed)}." if passed else "The table has no p-values, so every row counts.",
    )


def _named(origin: str, columns: Sequence[Column], name: str, pattern: str, key: str) -> Column | None:
    if name:
        return find_column(origin, columns, name, f"--{key.replace('_', '-')}")
    fitting = [own for own in columns if own.is_called(pattern)]
    if len(fitting) > 1:
        raise OptionError(
            f"{origin} has both {fitting[0]} and {fitting[1]}.", Remedy("To use the first", key, fitting[0].number)
        )
    return fitting[0] if fitting else None


def _numbers(body: Table, column: Column | None) -> np.ndarray:
    if column is None:
        return np.full(len(body.rows), np.nan)
    values = {cell: cells.number(cell.lower()) for cell in column.values}
    for cell, value in values.items():
        if value is None:
            raise InputError(f"{body.where(column.cells.index(cell))}: {cell!r} in {column} is not a number.")
    return np.array([values.get(cell, np.nan) for cell in column.cells], float)


def significant_names(listed: str, options: TableOptions, thresholds: Thresholds | None) -> tuple[list[str], list[str]]:
    """From `A,B,C` or from a file; and any note on how the file was read. With no `thresholds`, every row counts."""
    try:
        is_file = Path(listed).expanduser().is_file()
    except OSError:  # Too long for a file's name.
        is_file = False
    if is_file:
        if thresholds is None:
            header, body = split_header(read_table(Path(listed).expanduser(), options.sheet), options)
            columns = split_columns(body, header)
            roles = find_names(listed, columns, chosen_roles(listed, columns, options), disease_needed=False)
            return list(roles["mirna"].values) if len(body.rows) > 1 else body.rows[0], []
        screen = read_screen(Path(listed).expanduser(), options, thresholds)
        names = [name for name, kept in zip(screen.names, screen.is_significant, strict=True) if kept and name]
        return names, [f"{len(names):,} of the {len(screen.names):,} rows of {listed} were used. {screen.note}"]
    if not listed.strip() or re.search(r"\.(txt|csv|tsv|xlsx?|gz|zip)$", listed):
        raise InputError(f"There is no file {listed!r}. Give a file of miRNAs, or their names separated by commas.")
    return [name.strip() for name in re.split(r"[,;\n]", listed) if name.strip()], []
