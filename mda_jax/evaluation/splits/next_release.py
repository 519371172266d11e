"""Train on HMDD v3.2, and test on an extract of v4.0, some five years later."""

import numpy as np

from mda_jax.data.dataset import Dataset
from mda_jax.data.time import PMID_ERROR, pmid_at
from mda_jax.errors import InputError
from mda_jax.evaluation.splits.contract import Request, Split, SplitDefinition, forecast


def _make(data: Dataset, request: Request) -> Split:
    """The extract dropped many names, so only the miRNAs and diseases that both have are scored, under all names."""
    later, last_year = request.later, max(origin.last_year for origin in data.sources)
    assert later is not None
    if not last_year or last_year >= later.sources[0].last_year or any("v4.0" in own.name for own in data.sources):
        raise InputError("The next_release split needs dated data from before HMDD v4.0. Set data.source=hmdd32_full.")
    rows = list(map(data.mirna_identity.rows_named, later.mirnas, later.annotations.mirnas))
    columns = list(map(data.disease_identity.columns_meant, later.diseases))
    found, scored = np.zeros((2, *data.shape), bool)
    for mirna, disease in np.argwhere(later.known).tolist():
        found[np.ix_(rows[mirna], columns[disease])] = True
    scored[np.ix_([row for own in rows for row in own], [column for own in columns for column in own])] = True
    # Or a pair that both releases have would be a discovery under each of its other names.
    scored &= ~data.novelty.known[np.ix_(data.mirna_identity.groups, data.disease_identity.groups)]
    last_pmid = int(data.records.pmid.max()) or pmid_at(last_year - PMID_ERROR)
    return forecast(data.with_targets_until(last_pmid), found, scored)


NEXT_RELEASE = SplitDefinition(
    "next_release",
    _make,
    "Models were tested on the pairs that an extract of HMDD v4.0 adds, among the names that both have.",
    forecast=True,
    test_source="hmdd40_subset",
)
