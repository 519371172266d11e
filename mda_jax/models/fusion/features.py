"""Fusion's features: a table of named pure functions of the visible reports."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from mda_jax.data.names import mirna_number
from mda_jax.models.fusion.facts import Facts
from mda_jax.models.fusion.votes import Side
from mda_jax.nn.training import Array
from mda_jax.similarity.sets import cosine

POPULARITY, RECENCY, MIRNAS, DISEASES = PARTS = ("popularity", "recent activity", "related miRNAs", "related diseases")


class Feature(NamedTuple):
    name: str
    part: str  # The contribution that it counts towards.
    groups: tuple[str, ...]  # Those of `fusion.evidence` that it needs.
    # (miRNAs, diseases), (miRNAs, 1) or (1, diseases); None if the data has nothing to make it of.
    compute: Callable[[Facts], np.ndarray | None]


def _relatives_pairs(facts: Facts) -> np.ndarray:
    side, relatives = facts.mirnas, facts.kin.relatives
    return (np.log1p(side.degrees) @ relatives / (side.present @ relatives + 0.05))[:, None]


def _of_mirnas(values: list[int]) -> np.ndarray:
    return np.log1p(values)[:, None]


def _supplied(side: Side, similarity: np.ndarray | None) -> np.ndarray | None:
    if similarity is None:
        return None
    return side.mean(np.where(np.eye(len(similarity), dtype=bool), 0, np.nan_to_num(similarity)))


def _supplied_for_mirnas(facts: Facts) -> np.ndarray | None:
    votes = _supplied(facts.mirnas, facts.data.annotations.mirna_similarity)
    return None if votes is None else votes.T


# fmt: off
FEATURES = (
    Feature("miRNA's pairs", POPULARITY, (), lambda f: np.log(f.mirnas.degrees + 0.5)[:, None]),
    Feature("disease's pairs", POPULARITY, (), lambda f: np.log(f.diseases.degrees + 0.5)[None]),
    Feature("miRNA has none", POPULARITY, (), lambda f: 1 - f.mirnas.present[:, None]),
    Feature("disease has none", POPULARITY, (), lambda f: 1 - f.diseases.present[None]),
    Feature("miRNA's number", POPULARITY, ("names",), lambda f: _of_mirnas(list(map(mirna_number, f.data.mirnas)))),
    Feature("miRNA's loci", POPULARITY, ("mirbase",),
            lambda f: _of_mirnas([len(info.loci) for info in f.data.annotations.mirnas])),
    Feature("relatives' pairs", POPULARITY, ("mirbase",), _relatives_pairs),
    Feature("papers on its targets", POPULARITY, ("targets",), lambda f: _of_mirnas(f.target_papers.sum(axis=1))),
    Feature("disease is a tumour", POPULARITY, ("mesh",), lambda f: f.kin.is_tumour[None]),

    Feature("miRNA's recent reports", RECENCY, ("recency",), lambda f: f.by_mirna(f.recency)),
    Feature("disease's recent reports", RECENCY, ("recency",), lambda f: f.by_disease(f.recency)),
    Feature("disease's recent papers", RECENCY, ("recency", "papers"),
            lambda f: f.by_disease(f.recency * f.paper_shares)),

    Feature("miRNAs with like pairs", MIRNAS, ("profiles",), lambda f: f.mirnas.lift(f.mirnas.alike(), 0.3).T),
    Feature("closest relative", MIRNAS, (), lambda f: f.mirnas.best_relative(f.kin.relatives).T),
    Feature("all relatives", MIRNAS, (), lambda f: f.mirnas.lift(f.kin.relatives, 1).T),
    Feature("same number", MIRNAS, ("names",), lambda f: f.mirnas.mean(f.kin.same_number).T),
    Feature("in the same target papers", MIRNAS, ("targets",), lambda f: f.mirnas.best(cosine(f.target_papers)).T),
    Feature("supplied miRNA similarity", MIRNAS, ("supplied",), _supplied_for_mirnas),

    Feature("diseases with like pairs", DISEASES, ("profiles",), lambda f: f.diseases.lift(f.diseases.alike(), 0.3)),
    Feature("diseases of like meaning", DISEASES, (), lambda f: f.diseases.lift(f.kin.meaning, 0.5)),
    Feature("the closest of those", DISEASES, (), lambda f: f.diseases.mean(f.kin.close_meaning)),
    Feature("their recent reports", DISEASES, ("recency",),
            lambda f: f.diseases.mean(f.kin.close_meaning, f.weighted_pairs(f.recency))),
    Feature("supplied disease similarity", DISEASES, ("supplied",),
            lambda f: _supplied(f.diseases, f.data.annotations.disease_similarity)),
    Feature("phenotypes", DISEASES, ("supplied",),
            lambda f: _supplied(f.diseases, f.data.annotations.phenotype_similarity)),
)
# fmt: on


def simple_forecast(values: Mapping[str, Array]) -> tuple[Array, Array]:
    """The log-odds from which the network learns departures: log popularity, and what dates add to it.

    A disease's pace is best told by its recent reports, and a miRNA's by those and its whole record alike.
    """
    mirna, disease = values["miRNA's pairs"], values["disease's pairs"]
    recent_mirna, recent_disease = (
        values.get("miRNA's recent reports", mirna),
        values.get("disease's recent reports", disease),
    )
    return mirna + disease, (recent_mirna - mirna) / 2 + recent_disease - disease
