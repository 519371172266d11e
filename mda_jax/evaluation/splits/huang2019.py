"""Train on HMDD v2.0, and test on the later discoveries listed by Huang et al. 2019."""

from mda_jax.data.dataset import Dataset
from mda_jax.errors import InputError
from mda_jax.evaluation.splits.contract import Request, Split, SplitDefinition, forecast

_HMDD20_LAST_PMID = 23_766_411


def _make(data: Dataset, request: Request) -> Split:
    later = request.later
    if later is None or (data.mirnas, data.diseases) != (later.mirnas, later.diseases):
        raise InputError("The huang2019 split trains on HMDD v2.0. Set data.source=hmdd20.")
    return forecast(data.with_targets_until(_HMDD20_LAST_PMID), later.known)


HUANG2019 = SplitDefinition(
    "huang2019",
    _make,
    "Models saw HMDD v2.0 and were tested on the later discoveries listed by Huang et al. 2019.",
    forecast=True,
    test_source="huang2019",
)
