"""Several sources as one."""

from collections.abc import Sequence

import numpy as np

from mda_jax.data.dataset import Account, Associations, Origin, check_size
from mda_jax.data.records import Records
from mda_jax.data.time import last_year
from mda_jax.readers.names import index_names


def from_origin(found: Associations, name: str, year: int = 0) -> Associations:
    """Say where the pairs are from, unless the reader has. `year` is for a release without dates."""
    return found._replace(sources=found.sources or (Origin(name, year or last_year(found.records.time)),))


def join(parts: Sequence[Associations]) -> Associations:
    """Names that differ only in case or spacing are merged. Each report keeps its source."""
    if len(parts) == 1:
        return parts[0]
    account = Account()
    mirnas, rows = index_names([name for part in parts for name in part.mirnas], account)
    diseases, columns = index_names([name for part in parts for name in part.diseases], account)
    sources = tuple(origin for part in parts for origin in part.sources)
    check_size(len(mirnas), len(diseases), " + ".join(origin.name for origin in sources))
    records, hints, n_sources = [], [""] * len(diseases), 0
    for part in parts:
        own_rows, rows = np.split(rows, [len(part.mirnas)])
        own_columns, columns = np.split(columns, [len(part.diseases)])
        own = part.records
        records.append(
            own._replace(mirna=own_rows[own.mirna], disease=own_columns[own.disease], source=own.source + n_sources)
        )
        n_sources += len(part.sources)
        for column, hint in zip(own_columns.tolist(), part.mesh_hints, strict=False):
            hints[column] = hints[column] or hint
        account.rows_read += part.account.rows_read
        account.hashes |= part.account.hashes
        for name, own_account in (part.account.parts or {part.sources[0].name: part.account}).items():
            account.parts[name if name not in account.parts else f"{name} ({len(account.parts) + 1})"] = own_account
    caveats = tuple(caveat for part in parts for caveat in part.caveats)
    return Associations(
        mirnas, diseases, Records.joined(records), account, tuple(hints), sources=sources, caveats=caveats
    )
