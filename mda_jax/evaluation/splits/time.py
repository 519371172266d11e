"""Train on the reports up to a cut, and test on the pairs first reported later."""

from dataclasses import replace

import numpy as np

from mda_jax.data.dataset import LAST_YEAR, Dataset, require_dates
from mda_jax.errors import InputError
from mda_jax.evaluation.splits.contract import Request, Split, SplitDefinition, forecast

_EARLIER_SHARE = 0.8


def default_cut(data: Dataset) -> int:
    """The year, or the PMID rounded to 100,000, that leaves about a fifth of the reports after it."""
    require_dates(data, "The time split")
    dates = data.records.date[data.records.date > 0]
    cut = int(
        np.quantile(dates[dates < dates.max()], min(1, _EARLIER_SHARE / np.mean(dates < dates.max())), method="lower")
    )
    rounded = round(cut, -5)
    return rounded if cut > LAST_YEAR and abs(np.mean(dates <= rounded) - _EARLIER_SHARE) < 0.02 else cut


def _make(data: Dataset, request: Request) -> Split:
    """Names first seen after the cut leave the grid, so that nothing later shapes the training data."""
    require_dates(data, "The time split")
    cut = request.cut or default_cut(data)
    dates = data.records.pmid if cut > LAST_YEAR else data.records.year
    if not ((dates > cut).any() and ((dates > 0) & (dates <= cut)).any()):
        given = data.records.date[data.records.date > 0]
        raise InputError(
            f"protocol.cut is {cut}, but the dates of {data.release} run from {given.min()} to {given.max()}."
        )
    earlier = data.until(cut)
    seen = earlier.known.sum(axis=1) > 0, earlier.known.sum(axis=0) > 0
    # An undated report may be old, so its pair cannot count as a discovery: it is taken as known.
    train = replace(earlier, records=data.records.select(dates <= cut))
    return forecast(train.subset(*seen), data.known[np.ix_(*seen)])


TIME = SplitDefinition(
    "time",
    _make,
    "Models saw the reports up to {cut} and were tested on the pairs first reported later.",
    forecast=True,
    default_cut=default_cut,
)
