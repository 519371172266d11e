"""HMDD's own tables, with a row for each report. v4.0 has only the papers since v3.2, so all of HMDD is both."""

from pathlib import Path

from mda_jax.data.dataset import Associations
from mda_jax.errors import InputError, MissingFileError
from mda_jax.files import sha256
from mda_jax.readers.columns import letters
from mda_jax.readers.downloads import DATA_FOLDER_VARIABLE, data_folder, fetch, fetch_recorded, public_file
from mda_jax.readers.join import from_origin, join
from mda_jax.readers.options import ColumnSettings, TableOptions
from mda_jax.readers.pairs import read_pairs
from mda_jax.readers.public.source import Source
from mda_jax.readers.tables import Table, read_table

V4_ALONE = "HMDD v4.0 has only the papers since v3.2, so well-known pairs look new. Use data.source=hmdd."
_V4_WORKBOOK, _V4_TEXT = "hmdd40/alldata_v4.xlsx", "hmdd40/alldata_v4.txt"
_V4_HEADER = ["code", "pmid", "mirna", "disease", "description"]


def _read_trusted(table: Table, hashes: dict[str, str], header: str = "yes", **columns: str) -> Associations:
    options = TableOptions(header=header, columns=ColumnSettings.from_dict(columns), lists="whole", blanks="skip")
    found = read_pairs(table, options, trusted=True)
    found.account.hashes.update(hashes)
    return found


def _read_v32(with_sentences: bool = False) -> Associations:
    hashes: dict[str, str] = {}
    table = read_table(fetch_recorded("hmdd32_full/causal_info.xlsx", hashes))
    if with_sentences:  # The two pinned workbooks have the same reports in the same order.
        described = read_table(fetch_recorded("hmdd32_full/alldata.xlsx", hashes)).rows
        table = table._replace(rows=[[*row, other[-1]] for row, other in zip(table.rows, described, strict=True)])
    return _read_trusted(table, hashes, mirna="mir", disease="disease")


def _v4_file() -> Path:
    """A data folder may hold either of the makers' files, which they replace in place."""
    folder = data_folder()
    own = [folder / name for name in (_V4_TEXT, _V4_WORKBOOK) if folder and (folder / name).is_file()]
    return own[0] if own else fetch(public_file(_V4_WORKBOOK))


def _read_v40() -> Associations:
    path = _v4_file()
    table = read_table(path)
    if not set(_V4_HEADER) <= set(map(letters, table.rows[0])):
        raise InputError(f"{path} is not HMDD v4.0, whose columns are {', '.join(_V4_HEADER)}. Replace or remove it.")
    found = _read_trusted(table, {f"hmdd40/{path.name}": sha256(path)}, mirna="miRNA", disease="disease")
    if not public_file(_V4_WORKBOOK).is_at(path):
        found.account.notes.append(f"{path} is not the pinned copy of HMDD v4.0; its hash is recorded, not checked.")
    return found


def _read_v40_alone() -> Associations:
    return _read_v40()._replace(caveats=(V4_ALONE,))


def _read_all() -> Associations:
    try:
        later = [from_origin(_read_v40(), HMDD40.release)]
    except MissingFileError:
        later = []
    found = join([from_origin(_read_v32(with_sentences=True), HMDD32_FULL.release), *later])
    caveat = (
        f"HMDD v4.0 is not in {DATA_FOLDER_VARIABLE} (as {_V4_WORKBOOK}), so a pair that was published after v3.2 "
        "may be called new."
    )
    return found if later else found._replace(caveats=(caveat,))


def _read_v40_subset() -> Associations:
    hashes: dict[str, str] = {}
    table = read_table(fetch_recorded("hmdd40_subset/pairs.csv", hashes))
    caveat = "This extract of HMDD v4.0 lacks most published pairs: it is a test set. Use data.source=hmdd."
    return _read_trusted(table, hashes, header="no", mirna="1", disease="2")._replace(caveats=(caveat,))


HMDD = Source("hmdd", "HMDD", _read_all)
HMDD32_FULL = Source("hmdd32_full", "HMDD v3.2", _read_v32)
HMDD40 = Source("hmdd40", "HMDD v4.0", _read_v40_alone)
HMDD40_SUBSET = Source("hmdd40_subset", "HMDD v4.0 (728 x 883 extract)", _read_v40_subset, year=2023)
