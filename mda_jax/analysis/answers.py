"""A shortlist as a user gets it: rows with names, and the notes that go with them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mda_jax.analysis import notes
from mda_jax.analysis.lookup import find_disease, find_mirna
from mda_jax.analysis.prediction import Prediction
from mda_jax.analysis.shortlist import ORDERS, STATUSES, Candidate, Pair, Ranker, Support
from mda_jax.data.novelty import Status
from mda_jax.errors import InputError

SUPPORT_WORDS = {True: "supported", False: "not supported", None: "disease not covered"}
EARLIER_WORDS = {
    Status.NARROWER: "reported for a narrower disease",
    Status.PARENT: "reported for a parent disease",
    Status.VAGUE: "reported under a vaguer miRNA name",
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
        from mda_jax.analysis.unseen import with_disease  # Imports JAX, which a disease in the data never needs.

        prediction = with_disease(prediction, key)
    return Ranker(prediction), prediction.data.disease_identity.group_with[key], matched


def _by_disease(prediction: Prediction, query: str, top: int, order: str, status: str) -> Shortlist:
    ranker, disease, matched = open_disease(prediction, query)
    mirnas = ranker.ordered(disease, order, status)[:top].tolist()
    support = ranker.support(disease, mirnas, status)
    sentences = [
        f"{matched} {notes.standing(ranker, disease, status)}",
        *notes.expectation(ranker, disease, mirnas, order, status),
        *(notes.support_sentence(own, len(mirnas)) for own in support),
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
    candidates = [
        ranker.describe(diseases[at], [mirna], status)[0] for at in np.argsort(np.negative(key), kind="stable")[:top]
    ]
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


def percent(chance: float | None) -> str:
    return (
        ""
        if chance is None
        else f"{chance:.0%}"
        if chance >= 0.095
        else f"{chance:.1%}"
        if chance >= 0.001
        else "<0.1%"
    )


def cite(ranker: Ranker, candidate: Candidate, pair: Pair, papers: int = PMIDS_SHOWN) -> str:
    """A known pair, by the names in which it differs from the candidate."""
    names = [ranker.mirna_names[pair[0]]] if pair[0] != candidate.mirna else []
    name = " in ".join(names + ([ranker.disease_names[pair[1]]] if pair[1] != candidate.disease else []))
    pmids = ranker.pmids(pair)[:papers]
    return f"{name} (PMID {', '.join(map(str, pmids))})" if pmids else name


def earlier_report(ranker: Ranker, candidate: Candidate) -> Pair | None:
    """The known pair by which a candidate has in effect been reported already."""
    return ranker.data.novelty.earlier_report(*candidate[:2]) if candidate.status in EARLIER_WORDS else None


def status_in_words(ranker: Ranker, candidate: Candidate, papers: int = PMIDS_SHOWN) -> str:
    if earlier := earlier_report(ranker, candidate):
        return f"{EARLIER_WORDS[candidate.status]}: {cite(ranker, candidate, earlier, papers)}"
    if candidate.status == Status.LISTED:
        elsewhere = ranker.published_elsewhere(candidate.disease)
        return f"listed by {' and '.join(name for name, listed in elsewhere.items() if listed[candidate.mirna])}"
    return "no miRBase entry of its own" if candidate.status == Status.UNORDERABLE else "new"


def table_rows(ranker: Ranker, candidates: list[Candidate]) -> list[list[Any]]:
    coverage = ranker.data.coverage
    return [
        [
            place,
            ranker.mirna_names[own.mirna],
            ranker.disease_names[own.disease],
            float(f"{own.score:.5g}"),
            round(own.specificity, 2),
            status_in_words(ranker, own),
            "; ".join(ranker.matures(own.mirna)),
            *(round(value, 2) for value in own.contributions.values()),
            "; ".join(cite(ranker, own, pair) for pair in own.cited if pair[0] == own.mirna),
            "; ".join(cite(ranker, own, pair) for pair in own.cited if pair[0] != own.mirna),
            *(SUPPORT_WORDS[verdict] for verdict in own.support),
            coverage,
            None if own.chance is None else float(f"{own.chance:.3g}"),
        ]
        for place, own in enumerate(candidates, start=1)
    ]
