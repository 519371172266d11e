"""The two matrices on which the field's papers report, kept as published."""

import numpy as np

from mda_jax.data.dataset import Account, Associations
from mda_jax.readers.downloads import fetch_recorded
from mda_jax.readers.matrices import as_given, read_array, read_names
from mda_jax.readers.public.source import Source
from mda_jax.readers.tables import read_bytes, workbook_rows


def _read_hmdd20() -> Associations:
    """Three diseases have a second column, whose name ends in a space."""
    hashes: dict[str, str] = {}
    path = fetch_recorded("hmdd20/associations.xlsx", hashes)
    (mirnas, rows), (diseases, columns) = (
        np.unique(names, return_inverse=True) for names in zip(*workbook_rows(read_bytes(path), path), strict=True)
    )
    known = np.zeros((len(mirnas), len(diseases)), bool)
    known[rows, columns] = True
    return as_given(known, mirnas.tolist(), diseases.tolist(), Account(rows_read=len(rows), hashes=hashes))


def _read_hmdd32() -> Associations:
    """In its own order, with its empty rows and its one repeated disease."""
    hashes: dict[str, str] = {}
    known = read_array(fetch_recorded("hmdd32/associations.npy", hashes))
    mirnas, diseases = (read_names(fetch_recorded(f"hmdd32/{file}", hashes)) for file in ("mirnas.txt", "diseases.npy"))
    return as_given(known, mirnas, diseases, Account(rows_read=len(known), hashes=hashes))


HMDD20 = Source("hmdd20", "HMDD v2.0 (495 x 383 benchmark)", _read_hmdd20, year=2013)
HMDD32 = Source("hmdd32", "HMDD v3.2 (788 x 374 benchmark)", _read_hmdd32, year=2018)
