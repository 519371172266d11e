"""One time axis for PMIDs, years and dates: a time is a year with a fraction, such as 2016.9. 0 is unknown."""

import numpy as np

LAST_YEAR = 2100  # A cut above this is a PMID.
PMID_ERROR = 1.0  # Years by which a PMID's time may be off.
# The PMID at the start of each year, from the Entrez years in the Timely-MDA data. The first and last carry on
# the trend of their neighbours; a PMID past the last is a slip, and dates nothing.
_PMID_MILLIONS = {
    1987: 0.0,
    2004: 14.7,
    2006: 16.4,
    2008: 18.2,
    2010: 20.1,
    2012: 22.2,
    2014: 24.3,
    2016: 26.5,
    2018: 29.3,
    2019: 30.6,
    2020: 31.8,
    2021: 33.3,
    2022: 35.0,
    2023: 36.5,
    2040: 62.0,
}
_YEARS, _PMIDS = list(_PMID_MILLIONS), [round(1e6 * millions) for millions in _PMID_MILLIONS.values()]
_DAY = 1 / 367


def pmid_times(pmids: np.ndarray) -> np.ndarray:
    return np.where(pmids > 0, np.interp(pmids, _PMIDS, _YEARS, right=0), 0)


def pmid_at(time: float) -> int:
    return round(float(np.interp(time, _YEARS, _PMIDS)))


def report_times(pmids: np.ndarray, years: np.ndarray, days: np.ndarray) -> np.ndarray:
    """Each (reports,). A stated year is believed; the day, else the PMID, else its middle places a report in it."""
    by_pmid = pmid_times(pmids)
    within = np.select([days > 0, by_pmid > 0], [days * _DAY, np.clip(by_pmid - years, _DAY, 1 - _DAY)], 0.5)
    return np.where(years > 0, years + within, by_pmid)


def cut_time(cut: int) -> float:
    """The last time that a cut, a year or a PMID, takes in."""
    return cut + 1 - _DAY / 2 if cut <= LAST_YEAR else float(np.interp(cut, _PMIDS, _YEARS))


def cut_in_words(cut: int) -> str:
    if cut <= LAST_YEAR:
        return f"the end of {cut}"
    year, fraction = divmod(cut_time(cut), 1)
    return f"about {('early ', 'mid-', 'late ')[int(3 * fraction)]}{year:.0f}"


def last_year(times: np.ndarray) -> int:
    """The year that reports reach, leaving aside one in a thousand as slips; 0 if none is dated."""
    return int(np.quantile(times[times > 0], 0.999, method="higher")) if times.any() else 0
