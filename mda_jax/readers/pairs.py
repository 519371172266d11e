"""Tables with one reported pair to a row. Every column and every row is used, refused, or named in the account."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from mda_jax.data.dataset import Account, Associations, check_size
from mda_jax.data.records import Records
from mda_jax.errors import InputError
from mda_jax.readers import cells, rows
from mda_jax.readers.columns import Column, split_columns
from mda_jax.readers.header import split_header
from mda_jax.readers.names import check_names, in_species, index_names, split_lists
from mda_jax.readers.options import OptionError, Remedy, TableOptions
from mda_jax.readers.roles import NAMES, Roles, chosen_roles, find_column, find_names, find_others
from mda_jax.readers.tables import Table
from mda_jax.readers.unused import check_unused
from mda_jax.words import counted


class _Body:
    """The rows that are still in play, as columns, and the account of those that are not."""

    def __init__(self, table: Table, options: TableOptions) -> None:
        self.header, self.table = split_header(table, options)
        self.columns = split_columns(self.table, self.header)
        self.account = Account(rows_read=len(table.rows) - bool(self.header))
        self.account.skip("above the table", table.numbers[: self.account.rows_read - len(self.table.rows)])

    def skip(self, reason: str, skipped: np.ndarray) -> None:
        if skipped.any():
            self.account.skip(reason, np.array(self.table.numbers)[skipped].tolist())
            kept = np.flatnonzero(~skipped).tolist()
            if not kept:
                raise InputError(f"{self.table.origin} has no association: no row is left after those where {reason}.")
            self.table = self.table.select(kept)
            self.columns = [Column(own.number, own.header, [own.cells[at] for at in kept]) for own in self.columns]

    def current(self, roles: Roles) -> Roles:
        return {role: self.columns[own.number - 1] for role, own in roles.items()}


def read_pairs(table: Table, options: TableOptions, *, disease: str = "", trusted: bool = False) -> Associations:
    """`disease` is what a table with no column of diseases is about.

    `trusted` is for a public file that users cannot mend: `options` name its columns, and a PMID or date that
    cannot be read is taken as unknown.
    """
    body, origin = _Body(table, options), table.origin
    ignored = {find_column(origin, body.columns, name, "A column to ignore").number for name in options.columns.ignore}

    def usable() -> list[Column]:
        return [own for own in body.columns if own.number not in ignored]

    roles = find_names(origin, usable(), chosen_roles(origin, body.columns, options), disease_needed=not disease)
    if not trusted:
        rows.check_widths(body.table, body.header)
        body.skip("a line break cut the row above", rows.broken_off(body.table, roles, len(body.header)))
    _drop_nameless(body, roles, options.blanks)
    tested = set()
    for test in options.keep:
        column, passed = rows.passing(body.table, body.columns, test)
        tested.add(column.number)
        body.skip(f"{test} does not hold", ~passed)

    roles, declined = find_others(usable(), body.current(roles), options)
    ignored |= {own.number for own in declined}
    unused = [own for own in usable() if own.values and own not in roles.values() and own.number not in tested]
    if not trusted:
        for column in filter(None, [*unused, roles.get("category"), roles.get("sentence")]):
            if "disease" in roles and column.number == roles["disease"].number + 1:
                rows.check_not_cut(body.table, roles["disease"], column)
        check_unused(origin, unused, roles, filtered=bool(tested), labels_declined=options.columns.label == "none")
    body.account.columns = {role: own.header or str(own) for role, own in roles.items()}
    body.account.ignored_columns = [
        own.header or str(own) for own in body.columns if own in unused or own.number in ignored
    ]
    if "label" in roles:
        body.skip("the label is missing", ~rows.rows_where(roles["label"], set(roles["label"].values)))
    return _associations(body, body.current(roles), options, disease, trusted)


def _drop_nameless(body: _Body, roles: Roles, blanks: str) -> None:
    body.skip("the header is repeated", rows.repeats_header(body.current(roles)))
    names = [own for role, own in body.current(roles).items() if role in NAMES]
    for column in names:
        others = [own for own in names if own is not column]
        body.columns[column.number - 1] = rows.filled_down(body.table, column, others, blanks)
    names = [body.columns[own.number - 1] for own in names]
    body.skip(
        "a name is missing", np.any([rows.rows_where(own, set(own.cells) - own.values.keys()) for own in names], 0)
    )


def _associations(body: _Body, roles: Roles, options: TableOptions, disease: str, trusted: bool) -> Associations:
    table, account, count = body.table, body.account, len(body.table.rows)
    roles = {"disease": Column(0, "", [disease] * count)} | roles

    def parsed(role: str, parse: Callable[[str], Any], expected: str, absent: Any) -> list[Any]:
        if role not in roles:
            return [absent] * count
        values = {cell: parse(cell.lower()) for cell in dict.fromkeys(roles[role].cells)}
        unread = [cell for cell, value in values.items() if value is None]
        if unread and not trusted:
            raise OptionError(
                f"{table.where(roles[role].cells.index(unread[0]))}: {unread[0]!r} is not {expected}. Correct it.",
                Remedy(f"To ignore {roles[role]}", "columns.ignore", roles[role].number),
            )
        if unread:
            account.notes.append(f"{len(unread)} cells of {roles[role]}, such as {unread[0]!r}, were taken as unknown.")
        values |= dict.fromkeys(unread, absent)
        return [values[cell] for cell in roles[role].cells]

    def text(role: str) -> np.ndarray:
        return np.array(roles[role].cells if role in roles else [""] * count, object)

    for role in () if trusted else NAMES:
        check_names(roles[role].cells, table.where)
    row_of, mirna_names, disease_names = _one_pair_each(table, roles, options.lists, account)
    (mirnas, mirna_at), (diseases, disease_at) = (index_names(own, account) for own in (mirna_names, disease_names))
    check_size(len(mirnas), len(diseases), table.origin)
    positive = np.array(parsed("label", cells.label, "a yes or a no", True))
    account.skip("labelled 0", np.array(table.numbers)[~positive].tolist())
    if not positive.any():
        raise InputError(f"{table.origin} has no association: every row is labelled 0 or lacks a name.")

    years, days = np.array(parsed("year", cells.date, "a year or a date", (0, 0)))[row_of].T
    causal = np.array(parsed("causal", cells.causality, "a yes, a no or unknown", False))
    pairs = Records.of(mirna_at, disease_at, year=years, day=days, causal=causal[row_of])
    pairs = pairs._replace(category=text("category")[row_of], sentence=text("sentence")[row_of])
    pairs, pair_rows = pairs.select(positive[row_of]), row_of[positive[row_of]]
    _, firsts = np.unique(pairs.mirna * len(diseases) + pairs.disease, return_index=True)
    account.repeats = int(positive.sum()) - len(set(pair_rows[firsts].tolist()))

    by_row = parsed("pmid", cells.pmids, "a PubMed ID", (0,))
    papers = [by_row[row] for row in pair_rows.tolist()]  # A cell may list several.
    records = pairs.select(np.repeat(np.arange(len(papers)), list(map(len, papers))))
    records = records._replace(pmid=np.array([pmid for cell in papers for pmid in cell]))
    hints = {at: hint for at, hint in zip(disease_at.tolist(), text("mesh")[row_of], strict=True) if hint}
    return Associations(
        mirnas, diseases, records.distinct(), account, tuple(hints.get(at, "") for at in range(len(diseases)))
    )


def _one_pair_each(
    table: Table, roles: Roles, lists: str, account: Account
) -> tuple[np.ndarray, Sequence[str], Sequence[str]]:
    """The row, miRNA and disease of every pair, with lists split and species kept apart."""
    mirnas, diseases = (roles[role].cells for role in NAMES)
    mirna_lists, disease_lists = (split_lists(roles[role], role, lists, table.where) for role in NAMES)
    species = roles["species"].cells if "species" in roles else [""] * len(mirnas)
    if not (mirna_lists or disease_lists or "species" in roles):
        return np.arange(len(mirnas)), mirnas, diseases
    named: dict[tuple[str, str], list[str]] = {}
    pairs, n_lists = [], 0
    for row, (mirna, disease, kinds) in enumerate(zip(mirnas, diseases, species, strict=True)):
        own_mirnas, own_diseases = mirna_lists.get(mirna, [mirna]), disease_lists.get(disease, [disease])
        if len(own_mirnas) > 1 < len(own_diseases):
            raise InputError(f"{table.where(row)} lists both miRNAs and diseases. Give each disease its own row.")
        if (mirna, kinds) not in named:
            listed = [kinds] if kinds.lower() in cells.MISSING else re.split(r"[;,|/]| and ", kinds)
            named[mirna, kinds] = [in_species(name, kind.strip()) for name in own_mirnas for kind in listed]
        pairs += [(row, name, other) for name in named[mirna, kinds] for other in own_diseases]
        n_lists += len(own_mirnas) * len(own_diseases) > 1
    if n_lists:
        account.notes.append(f"{counted(n_lists, 'row')} listed several names in a cell, and gave a pair for each.")
    row_of, mirnas, diseases = zip(*pairs, strict=True)
    return np.array(row_of), mirnas, diseases
