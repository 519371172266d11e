"""The later discoveries listed by Huang et al. 2019, under the names of HMDD v2.0."""

import re
from collections import defaultdict

import numpy as np

from mda_jax.data.dataset import Account, Associations
from mda_jax.data.names import name_key
from mda_jax.data.records import Records
from mda_jax.readers.downloads import fetch_recorded
from mda_jax.readers.public.benchmarks import HMDD20
from mda_jax.readers.public.source import Source
from mda_jax.readers.tables import read_table


def _letters(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())


def _read() -> Associations:
    """On the grid of `hmdd20`. Some of the pairs are in that release too."""
    grid, account = HMDD20.read(), Account()
    mapping, pairs = (
        read_table(fetch_recorded(f"huang2019/{file}", account.hashes)).rows[1:]
        for file in ("disease_mapping2019.txt", "benchmark2019.txt")
    )
    row_of = {name_key(name): row for row, name in enumerate(grid.mirnas)}
    column_of = {_letters(name): column for column, name in enumerate(grid.diseases)}
    columns_of = defaultdict(list)
    for old_name, _, new_names in mapping:
        if _letters(old_name) in column_of:
            for new_name in new_names.split(";"):
                columns_of[_letters(new_name)].append(column_of[_letters(old_name)])
    later = np.zeros((len(grid.mirnas), len(grid.diseases)), bool)
    for mirna, disease in pairs:
        if name_key(mirna) in row_of:
            later[row_of[name_key(mirna)], columns_of[_letters(disease)]] = True
    account.rows_read = len(pairs)
    return Associations(grid.mirnas, grid.diseases, Records.from_matrix(later), account)


HUANG2019 = Source("huang2019", "The benchmark of Huang et al. 2019", _read)
