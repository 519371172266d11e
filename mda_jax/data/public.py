"""The public data sets, by name."""

import re
from collections import defaultdict

import numpy as np

from mda_jax.data.dataset import Account, Associations, Dataset
from mda_jax.data.downloads import fetch_recorded
from mda_jax.data.matrices import as_given, read_array, read_names
from mda_jax.data.names import fold
from mda_jax.data.pairs import read_pairs
from mda_jax.data.tables import read_bytes, read_table, workbook_rows

RELEASES = {
    "hmdd20": "HMDD v2.0 (495 x 383 benchmark)",
    "hmdd32": "HMDD v3.2 (788 x 374 benchmark)",
    "hmdd32_full": "HMDD v3.2",
    "hmdd40": "HMDD v4.0",
}
_TABLES = {
    "hmdd32_full": "hmdd32_full/causal_info.xlsx",
    "hmdd40": "hmdd40/alldata_v4.txt",
}


def read_public(name: str) -> Associations:
    hashes: dict[str, str] = {}
    if name in _TABLES:
        found = read_pairs(read_table(fetch_recorded(_TABLES[name], hashes)), {})
    else:
        found = {"hmdd20": _read_hmdd20, "hmdd32": _read_hmdd32}[name](hashes)
    found.account.hashes.update(hashes)
    return found


def _read_hmdd20(hashes: dict[str, str]) -> Associations:
    """Kept as published: three diseases have a second column, whose name ends in a space."""
    path = fetch_recorded("hmdd20/associations.xlsx", hashes)
    (mirnas, rows), (diseases, columns) = (
        np.unique(names, return_inverse=True) for names in zip(*workbook_rows(read_bytes(path), path), strict=True)
    )
    known = np.zeros((len(mirnas), len(diseases)), bool)
    known[rows, columns] = True
    return as_given(known, mirnas.tolist(), diseases.tolist(), Account(rows_read=len(rows)))


def _read_hmdd32(hashes: dict[str, str]) -> Associations:
    """Kept as published: in its own order, with its empty rows and its one repeated disease."""
    known = read_array(fetch_recorded("hmdd32/associations.npy", hashes))
    mirnas, diseases = (read_names(fetch_recorded(f"hmdd32/{file}", hashes)) for file in ("mirnas.txt", "diseases.npy"))
    return as_given(known, mirnas, diseases, Account(rows_read=len(known)))


def huang2019_pairs(data: Dataset) -> np.ndarray:
    """The later discoveries of Huang et al. 2019 on the grid of `hmdd20`: (miRNAs, diseases) bool."""

    def letters(name: str) -> str:
        return re.sub(r"[^a-z0-9]", "", name.lower())

    def rows_of(file: str) -> list[list[str]]:
        return read_table(fetch_recorded(f"huang2019/{file}", data.account.hashes)).rows[1:]

    row_of = {fold(name): row for row, name in enumerate(data.mirnas)}
    # A disease with two columns gets its later pairs in the second, as in the reference figures.
    column_of = {letters(name): column for column, name in enumerate(data.diseases)}
    columns_of = defaultdict(list)
    for old_name, _, new_names in rows_of("disease_mapping2019.txt"):
        if letters(old_name) in column_of:
            for new_name in new_names.split(";"):
                columns_of[letters(new_name)].append(column_of[letters(old_name)])
    later = np.zeros(data.shape, bool)
    for mirna, disease in rows_of("benchmark2019.txt"):
        if fold(mirna) in row_of:
            later[row_of[fold(mirna)], columns_of[letters(disease)]] = True
    return later & ~data.known
