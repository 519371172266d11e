"""Which diseases a list of miRNAs points to: naive Bayes on the counts of reports."""

from collections.abc import Sequence

import numpy as np

from mda_jax.analysis.lookup import match_mirnas
from mda_jax.analysis.ordering import falling_order
from mda_jax.analysis.prediction import Prediction
from mda_jax.analysis.shortlist import Ranker
from mda_jax.analysis.table import Answer
from mda_jax.data.dataset import Dataset
from mda_jax.data.pooling import pooled
from mda_jax.errors import InputError

ORDERS = ("score", "specificity")
UNIT = 16  # Log-odds are whole numbers of sixteenths, so that the page adds up the very same.
NO_DIAGNOSIS = (
    "This is no diagnosis. It says under which diseases such a list is usually published, which favours the "
    "diseases that are most studied; the most specific leaves that out."
)
# Chosen on cuts before PMID 28,000,000.
_NEIGHBOURS_REPORTS = 1000  # A disease's own reports outweigh its neighbours' only once it has this many.
_OVERALL_REPORTS = 100  # The neighbours' are in turn smoothed towards all reports.
_TEMPERATURE, _HALF_LIFE = 0.75, 4.0  # miRNAs are not independent witnesses. Years.
_PAPERS_SHOWN = 2


class PanelModel:
    """Over the groups of `data/identity.py`. `relatedness` is (diseases, diseases), by the data's own columns."""

    def __init__(self, data: Dataset, relatedness: np.ndarray) -> None:
        merged, columns = pooled(data), [own[0] for own in data.disease_identity.columns_of]
        records, times = merged.records, merged.records.time
        self._counts = records.grid(merged.shape, np.ones(len(times)))
        self._neighbours = np.square(relatedness[np.ix_(columns, columns)], dtype=np.float64)
        self._totals, overall = self._counts.sum(axis=0), self._counts.sum(axis=1) + 0.5
        self._overall = overall / overall.sum()
        activity = np.bincount(records.disease, 0.5 ** ((times.max() - times) / _HALF_LIFE), merged.shape[1])
        self.prior = np.rint(UNIT * np.log(activity + 0.5)).astype(int)  # (diseases,)

    def evidence(self, mirnas: Sequence[int]) -> np.ndarray:
        """(miRNAs, diseases): how much likelier a disease's reports are to name each miRNA than anyone's are."""
        counts, overall = self._counts[list(mirnas)], self._overall[list(mirnas), None]
        nearby = counts @ self._neighbours + _OVERALL_REPORTS * overall
        nearby /= self._totals @ self._neighbours + _OVERALL_REPORTS
        share = (counts + _NEIGHBOURS_REPORTS * nearby) / (self._totals + _NEIGHBOURS_REPORTS)
        return np.rint(UNIT * _TEMPERATURE * np.log(share / overall)).clip(-127, 127).astype(np.int8)


def panel(prediction: Prediction, mirnas: Sequence[str], *, top: int = 10, order: str = "score") -> Answer:
    """The likeliest diseases for some miRNAs or, by `specificity`, those that they single out the most.

    Only a disease that has a report for one of them is listed.
    """
    if isinstance(mirnas, str) or top < 1 or order not in ORDERS:
        raise InputError(f"mirnas must be a list of names, top at least 1, and order one of {', '.join(ORDERS)}.")
    data, ranker = prediction.data, Ranker(prediction)
    matches = match_mirnas(data, mirnas)
    groups = list(dict.fromkeys(match.group for match in matches if match.group is not None))
    if not groups:
        raise InputError(f"{data.release} has none of these {len(matches)} names, such as {', '.join(mirnas[:2])}.")
    model = PanelModel(data, prediction.disease_relatedness)
    specificity = model.evidence(groups).sum(axis=0, dtype=int)
    listed = np.flatnonzero(ranker.known[groups].any(axis=0))
    orders = {
        name: listed[falling_order(values[listed])].tolist()
        for name, values in (("score", model.prior + specificity), ("specificity", specificity))
    }

    def row(place: int, disease: int) -> list[object]:
        behind = [mirna for mirna in groups if ranker.known[mirna, disease]]
        figures = (
            round(float(own) / UNIT, 2) for own in (model.prior[disease] + specificity[disease], specificity[disease])
        )
        papers = "; ".join(ranker.with_papers(ranker.mirna_names[own], (own, disease), _PAPERS_SHOWN) for own in behind)
        return [
            place,
            ranker.disease_names[disease],
            *figures,
            f"{len(behind)} of {len(groups)}",
            papers,
            data.coverage,
        ]

    other = "specificity" if order == "score" else "score"
    strays = [name for name, match in zip(mirnas, matches, strict=True) if match.group is None]
    notes = [
        f"{len(groups)} distinct miRNAs were used." + (f" Not in the data: {', '.join(strays)}." if strays else ""),
        f"The {'most specific' if order == 'score' else 'likeliest'} (--order={other}): "
        + "; ".join(ranker.disease_names[disease] for disease in orders[other][:5])
        + ".",
        NO_DIAGNOSIS,
        f"Data: {data.coverage}.",
        *data.caveats,
    ]
    header = "rank", "disease", "score", "specificity", "reported", "mirnas", "data_release"
    rows = [row(place, disease) for place, disease in enumerate(orders[order][:top], start=1)]
    return Answer(f"Diseases that these miRNAs point to, by {order}", header, rows, notes, header[:-1])
