"""Train on the reports up to a cut, and test on the pairs first reported later."""

import numpy as np

from mda_jax.data.dataset import Dataset, require_dates
from mda_jax.data.time import LAST_YEAR, cut_time, pmid_at
from mda_jax.errors import InputError
from mda_jax.evaluation.splits.contract import Request, Split, SplitDefinition, forecast

_EARLIER_SHARE = 0.8


def default_cut(data: Dataset, share: float = _EARLIER_SHARE) -> int:
    """The year, or the PMID rounded to 100,000, up to which about `share` of the dated reports are."""
    require_dates(data, "The time split")
    records = data.records.select(data.records.time > 0)
    times = records.time
    by_year = records.year.all() and np.ptp(records.year) > 0
    steps = records.year if by_year else times
    earlier = steps < steps.max()
    last = np.quantile(steps[earlier], min(1, share / earlier.mean()), method="lower")
    if by_year or pmid_at(last) <= LAST_YEAR:
        return int(last)
    exact = pmid_at(last) + int(cut_time(pmid_at(last)) < last)
    rounded = round(exact, -5)
    return rounded if abs(np.mean(times <= cut_time(rounded)) - share) < 0.02 else exact


def _make(data: Dataset, request: Request) -> Split:
    """Names first seen after the cut leave the grid, so that nothing later shapes the training data.

    An undated report may be old, so its pair cannot count as a discovery: it is taken as known.
    """
    require_dates(data, "The time split")
    cut, times = request.cut or default_cut(data), data.records.time
    first, last = times[times > 0].min(), times.max()
    if not first <= cut_time(cut) < last:
        raise InputError(
            f"protocol.cut is {cut}, but the dates of {data.release} run from {int(first)} to {int(last)}."
        )
    train = data.until(cut_time(cut))
    seen = train.names_with_pairs
    return forecast(train.subset(*seen), data.known[np.ix_(*seen)])


TIME = SplitDefinition(
    "time",
    _make,
    "Models saw the reports up to {cut_in_words} and were tested on the pairs first reported later.",
    forecast=True,
    default_cut=default_cut,
)
