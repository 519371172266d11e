"""HMDD's own tables, with a row for each report."""

from functools import partial

from mda_jax.data.dataset import Associations
from mda_jax.readers.downloads import fetch_recorded
from mda_jax.readers.pairs import read_pairs
from mda_jax.readers.public.source import Source
from mda_jax.readers.tables import read_table


def _read_table(file: str) -> Associations:
    hashes: dict[str, str] = {}
    found = read_pairs(read_table(fetch_recorded(file, hashes)), {})
    found.account.hashes.update(hashes)
    return found


HMDD32_FULL = Source("hmdd32_full", "HMDD v3.2", partial(_read_table, "hmdd32_full/causal_info.xlsx"))
HMDD40 = Source("hmdd40", "HMDD v4.0", partial(_read_table, "hmdd40/alldata_v4.txt"))
