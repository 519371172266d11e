"""A shortlist as a user gets it: rows with names, and the notes that go with them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mda_jax.analysis import notes
from mda_jax.analysis.lookup import find_disease, find_mirna
from mda_jax.analysis.ordering import falling_order
from mda_jax.analysis.prediction import Prediction
from mda_jax.analysis.shortlist import ORDERS, STATUSES, Candidate, Pair, Ranker, Support
from mda_jax.analysis.table import rounded
from mda_jax.data.novelty import Status
from mda_jax.errors import InputError

STATUS_WORDS = {
    Status.NEW: "new",
    Status.UNORDERABLE: "no miRBase entry of its own",
    Status.LISTED: "listed by an outside database of findings",
    Status.VAGUE: "reported under a vaguer miRNA name",
    Status.PARENT: "reported for a parent disease",
    Status.NARROWER: "reported for a narrower disease",
    Status.KNOWN: "reported for this disease",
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
    status: str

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
    prediction: Prediction,
    disease: str = "",
    *,
    mirna: str = "",
    top: int = 20,
    order: str = "score",
    status: str = "new",
) -> Shortlist:
    """The best miRNAs for a disease, or the best diseases for a miRNA, by `score` or `specificity`.

    `status="all"` adds the pairs that are published in effect, and the names that cannot be ordered.
    """
    if bool(disease.strip()) == bool(mirna.strip()):
        raise InputError("Name either a disease or a miRNA.")
    if top < 1 or order not in ORDERS or status not in STATUSES:
        raise InputError(f"top must be at least 1, order one of {', '.join(ORDERS)}, and status new or all.")
    answer = _by_disease if disease.strip() else _by_mirna
    return answer(prediction, disease.strip() or mirna.strip(), top, order, status)


def open_disease(prediction: Prediction, query: str) -> tuple[Ranker, int, str]:
    """A ranker that has the disease, the disease's number in it, and a note on what the query matched."""
    key, matched = find_disease(prediction.data, query)
    if key not in prediction.data.disease_identity.group_with:
        from mda_jax.analysis.unseen import with_diseases  # Imports SciPy, which a disease in the data never needs.

        prediction = with_diseases(prediction, [key])
    return Ranker(prediction), prediction.data.disease_identity.group_with[key], matched


def _by_disease(prediction: Prediction, query: str, top: int, order: str, status: str) -> Shortlist:
    ranker, disease, matched = open_disease(prediction, query)
    mirnas = ranker.ordered(disease, order, status)[:top].tolist()
    support = ranker.support(disease, mirnas, status)
    sentences = [
        f"{matched} {notes.standing(ranker, disease, status)}",
        *notes.list_notes(ranker, disease, mirnas, order, status),
        *notes.general_notes(ranker.prediction),
    ]
    title = f"miRNAs to test in {ranker.disease_names[disease]}, by {order}"
    return Shortlist(title, sentences, ranker.describe(disease, mirnas, status), support, ranker, True, status)


def _by_mirna(prediction: Prediction, query: str, top: int, order: str, status: str) -> Shortlist:
    mirna, matched = find_mirna(prediction.data, query)
    ranker = Ranker(prediction)
    everyone = range(len(ranker.columns))
    diseases = [disease for disease in everyone if ranker.offered(disease, status)[mirna]]
    key = (
        ranker.scores[mirna, diseases]
        if order == "score"
        else [ranker.specificity(at, status)[mirna] for at in diseases]
    )
    candidates = [ranker.describe(diseases[at], [mirna], status)[0] for at in falling_order(np.array(key))[:top]]
    left_out = notes.left_out(ranker, np.array([ranker.statuses(disease)[mirna] for disease in everyone]), status)
    sentences = [f"{matched} {left_out}", *notes.general_notes(prediction)]
    title = f"Diseases to test for {ranker.mirna_names[mirna]}, by {order}"
    return Shortlist(title, sentences, candidates, [], ranker, False, status)


def header(ranker: Ranker) -> list[str]:
    prediction = ranker.prediction
    return [
        *("rank", "mirna", "disease", "score", "specificity", "status", "mature_names"),
        *(f"from_{name.replace(' ', '_').lower()}" for name in prediction.contributions),
        *("known_for_related_diseases", "related_mirnas_known_here"),
        *(f"in_{source.name}" for source in prediction.evidence),
        "data_release",
        "chance",
    ]


def cite(ranker: Ranker, beside: Pair, pair: Pair, papers: int = PMIDS_SHOWN) -> str:
    """A known pair, by the names in which it differs from another."""
    names = ranker.mirna_names[pair[0]], ranker.disease_names[pair[1]]
    differing = [name for name, own, other in zip(names, pair, beside, strict=True) if own != other]
    return ranker.with_papers(" in ".join(differing), pair, papers)


def status_in_words(ranker: Ranker, pair: Pair, papers: int = PMIDS_SHOWN) -> str:
    status = Status(ranker.statuses(pair[1])[pair[0]])
    if earlier := ranker.earlier_report(pair):
        return f"{STATUS_WORDS[status]}: {cite(ranker, pair, earlier, papers)}"
    if status == Status.LISTED:
        elsewhere = ranker.published_elsewhere(pair[1])
        return f"listed by {' and '.join(name for name, listed in elsewhere.items() if listed[pair[0]])}"
    return ranker.with_papers(STATUS_WORDS[status], pair, papers)


def table_rows(ranker: Ranker, candidates: list[Candidate]) -> list[list[Any]]:
    coverage = ranker.data.coverage
    return [
        [
            place,
            ranker.mirna_names[own.mirna],
            ranker.disease_names[own.disease],
            float(f"{own.score:.5g}"),
            round(own.specificity, 2),
            status_in_words(ranker, own.pair),
            "; ".join(ranker.matures(own.mirna)),
            *(round(value, 2) for value in own.contributions.values()),
            "; ".join(cite(ranker, own.pair, pair) for pair in own.cited if pair[0] == own.mirna),
            "; ".join(cite(ranker, own.pair, pair) for pair in own.cited if pair[0] != own.mirna),
            *(notes.SUPPORT_WORDS[verdict] for verdict in own.support),
            coverage,
            rounded(own.chance),
        ]
        for place, own in enumerate(candidates, start=1)
    ]
