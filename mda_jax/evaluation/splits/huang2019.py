"""Train on HMDD v2.0, and test on the later discoveries listed by Huang et al. 2019."""

import numpy as np

from mda_jax.data.dataset import Dataset
from mda_jax.data.identity import connected_groups, group_members
from mda_jax.data.names import name_key
from mda_jax.errors import InputError
from mda_jax.evaluation.splits.contract import Request, Split, SplitDefinition, forecast

_HMDD20_LAST_PMID = 23_766_411


def _make(data: Dataset, request: Request) -> Split:
    later = request.later
    if later is None or (data.mirnas, data.diseases) != (later.mirnas, later.diseases):
        raise InputError("The huang2019 split trains on HMDD v2.0. Set data.source=hmdd20.")
    # Three diseases have a second column. Each is scored once, in its fuller one, less the pairs of either.
    scored, found, counts = np.zeros(data.shape, bool), np.zeros(data.shape, bool), data.known.sum(axis=0)
    for columns in group_members(connected_groups([[name_key(name)] for name in data.diseases])):
        fullest = max(columns, key=counts.__getitem__)
        scored[:, fullest], found[:, fullest] = ~data.known[:, columns].any(axis=1), later.known[:, columns].any(axis=1)
    return forecast(data.with_targets_until(_HMDD20_LAST_PMID), found, scored)


HUANG2019 = SplitDefinition(
    "huang2019",
    _make,
    "Models saw HMDD v2.0 and were tested on the later discoveries listed by Huang et al. 2019.",
    forecast=True,
    test_source="huang2019",
)
