"""A shortlist as a user gets it: rows with names, and the notes that go with them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mda_jax.analysis.lookup import find_disease, find_mirna
from mda_jax.analysis.prediction import Prediction
from mda_jax.analysis.shortlist import ORDERS, Candidate, Cell, Ranker, Support
from mda_jax.data.dataset import LAST_YEAR
from mda_jax.errors import InputError

SUPPORT_WORDS = {True: "supported", False: "not supported", None: "disease not covered"}
EARLIER_WORDS = {
    "synonym": "reported for a synonym",
    "narrower": "reported for a narrower disease",
    "broader": "reported for a parent disease",
    "vaguer name": "reported under a vaguer miRNA name",
}
PMIDS_SHOWN = 3


@dataclass(frozen=True, eq=False, repr=False)
class Shortlist:
    title: str
    notes: list[str]
    candidates: list[Candidate]
    support: list[Support]  # Empty when the list is of diseases.
    ranker: Ranker
    by_disease: bool

    def __repr__(self) -> str:
        lines = [
            f"{row['rank']:>3}  {row['mirna']}  {row['disease']}  {row['score']}  {row['status']}" for row in self.rows
        ]
        return "\n".join([self.title, *lines, *self.notes])

    @property
    def rows(self) -> list[dict[str, Any]]:
        """One flat dictionary for each candidate, ready for `pandas.DataFrame`."""
        return [dict(zip(header(self.ranker), row, strict=True)) for row in table_rows(self.ranker, self.candidates)]


def rank(
    prediction: Prediction, disease: str = "", *, mirna: str = "", top: int = 20, order: str = "score"
) -> Shortlist:
    """The best miRNAs for a disease, or the best diseases for a miRNA, by `score` or `specificity`."""
    if bool(disease.strip()) == bool(mirna.strip()):
        raise InputError("Name either a disease or a miRNA.")
    if top < 1 or order not in ORDERS:
        raise InputError(f"top must be at least 1, and order one of {', '.join(ORDERS)}.")
    return _by_disease(prediction, disease, top, order) if disease.strip() else _by_mirna(prediction, mirna, top, order)


def _by_disease(prediction: Prediction, query: str, top: int, order: str) -> Shortlist:
    column, descriptor, matched = find_disease(prediction.data, query)
    if column is None:
        from mda_jax.analysis.unseen import with_disease  # Imports JAX, which a disease in the data never needs.

        prediction, column = with_disease(prediction, descriptor), len(prediction.data.diseases)
    ranker, data = Ranker(prediction), prediction.data
    rows = ranker.ordered(column, order)[:top].tolist()
    n_known = int(data.known[:, column].sum())
    standing = (
        f"Its {n_known} known miRNAs are left out, with their other loci and spellings."
        if n_known
        else f"It has no known miRNA in {data.release}, so this list rests on related diseases and popularity."
    )
    support = ranker.support(column, rows)
    notes = [
        f"{matched} {standing}",
        *(support_sentence(own, len(rows)) for own in support),
        *general_notes(prediction, order),
    ]
    title = f"miRNAs to test in {data.diseases[column]}, by {order}"
    return Shortlist(title, notes, ranker.describe(column, rows), support, ranker, by_disease=True)


def _by_mirna(prediction: Prediction, query: str, top: int, order: str) -> Shortlist:
    row, _, matched = find_mirna(prediction.data, query)
    assert row is not None
    ranker = Ranker(prediction)
    columns = np.flatnonzero(~ranker.covered[row])
    key = (
        prediction.scores[row, columns]
        if order == "score"
        else np.array([ranker.specificity(at)[row] for at in columns.tolist()])
    )
    candidates = [ranker.describe(at, [row])[0] for at in columns[np.argsort(-key, kind="stable")[:top]].tolist()]
    left_out = (
        f"Its {len(prediction.data.diseases) - len(columns)} known diseases, under any locus or spelling, are left out."
    )
    notes = [f"{matched} {left_out}", *general_notes(prediction, None)]
    return Shortlist(
        f"Diseases to test for {prediction.data.mirnas[row]}, by {order}",
        notes,
        candidates,
        [],
        ranker,
        by_disease=False,
    )


def support_sentence(support: Support, shown: int) -> str:
    if support.base_rate is None:
        return f"{support.source} does not cover this disease."
    return (
        f"{support.source} lists {support.hits} of these {shown}. It lists {support.popularity_hits} of the "
        f"{shown} most popular candidates, and {support.base_rate:.1%} of all candidates."
    )


def general_notes(prediction: Prediction, order: str | None) -> list[str]:
    """What holds for every answer of a run; with an `order`, also how such lists fared in the past."""
    notes = [
        f"Data: {prediction.data.release}; model: {prediction.model}. 'New' means only that this release has no "
        "report. Scores put candidates in order; they are not probabilities."
    ]
    record = prediction.track_record
    if order and record:
        cut = f"PMID {record.cut:,}" if record.cut > LAST_YEAR else record.cut
        hits = 20 * getattr(record, order)
        notes.append(
            f"Track record: trained on reports up to {cut}, {hits:.1f} of a top 20 by {order} "
            f"were reported later (popularity {20 * record.popularity:.1f}, chance {20 * record.chance:.1f}), "
            f"averaged over the {record.diseases} of {record.all_diseases} diseases that gained any miRNA."
        )
    elif order:
        notes.append("No track record was measured: that needs data with PMIDs or years, and predict.backtest.")
    return notes


def header(ranker: Ranker) -> list[str]:
    prediction = ranker.prediction
    return [
        *("rank", "mirna", "disease", "score", "specificity", "status", "mature_names"),
        *(f"from_{name.replace(' ', '_').lower()}" for name in prediction.contributions),
        *("known_for_related_diseases", "related_mirnas_known_here"),
        *(f"in_{source.name}" for source in prediction.evidence),
        "data_release",
    ]


def cite(ranker: Ranker, name: str, cell: Cell, papers: int = PMIDS_SHOWN) -> str:
    pmids = ranker.pmids(cell)[:papers]
    return f"{name} (PMID {', '.join(map(str, pmids))})" if pmids else name


def status(ranker: Ranker, candidate: Candidate, papers: int = PMIDS_SHOWN) -> str:
    if candidate.earlier is None:
        return "new"
    relation, (row, column) = candidate.earlier
    name = ranker.data.mirnas[row] if column == candidate.column else ranker.data.diseases[column]
    return f"{EARLIER_WORDS[relation]}: {cite(ranker, name, (row, column), papers)}"


def table_rows(ranker: Ranker, candidates: list[Candidate]) -> list[list[Any]]:
    data = ranker.data
    return [
        [
            place,
            data.mirnas[own.row],
            data.diseases[own.column],
            float(f"{own.score:.5g}"),
            round(own.specificity, 2),
            status(ranker, own),
            "; ".join(data.annotations.mirnas[own.row].matures),
            *(round(value, 2) for value in own.contributions.values()),
            "; ".join(cite(ranker, data.diseases[cell[1]], cell) for cell in own.cited if cell[0] == own.row),
            "; ".join(cite(ranker, data.mirnas[cell[0]], cell) for cell in own.cited if cell[0] != own.row),
            *(SUPPORT_WORDS[verdict] for verdict in own.support),
            data.release,
        ]
        for place, own in enumerate(candidates, start=1)
    ]
