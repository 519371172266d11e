"""What a shortlist has in common: hypergeometric tests over sets of miRNAs, in the manner of TAM."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mda_jax.analysis.answers import Shortlist
from mda_jax.analysis.shortlist import Ranker
from mda_jax.data.dataset import Dataset
from mda_jax.errors import InputError
from mda_jax.readers.downloads import fetch_recorded
from mda_jax.readers.tables import read_text

KINDS = ("families", "clusters", "diseases", "functions")
_SMALLEST_SET = 2


class Term(NamedTuple):
    kind: str
    name: str
    in_shortlist: int
    in_background: int
    fold: float
    p: float
    fdr: float  # Benjamini-Hochberg, within the kind.
    mirnas: str


class Enrichment(NamedTuple):
    terms: list[Term]  # Those that meet the shortlist, by rising p.
    notes: list[str]


def enrich(shortlist: Shortlist, sets: Sequence[str] = KINDS) -> Enrichment:
    """`sets` are among KINDS, or paths of GMT files that list miRNAs or target genes."""
    from scipy.stats import false_discovery_control, hypergeom

    if not (shortlist.by_disease and shortlist.candidates):
        raise InputError("Enrichment needs a shortlist of miRNAs. Name a disease that has candidates.")
    ranker, disease = shortlist.ranker, shortlist.candidates[0].disease
    chosen = {candidate.mirna for candidate in shortlist.candidates}
    background = set(ranker.ordered(disease, "score", shortlist.status).tolist())
    terms, notes = [], []
    for kind in sets:
        everyone, eligible = _sets(kind, ranker)
        members, universe = {name: rows & background for name, rows in everyone.items()}, background & eligible
        members = {name: rows for name, rows in members.items() if len(rows) >= _SMALLEST_SET}
        drawn, label = chosen & universe, Path(kind).name
        notes.append(
            f"{label}: {len(members)} sets; {len(drawn)} tested against a background of {len(universe)} candidates."
        )
        if members and drawn:
            sizes, hits = np.array([(len(rows), len(rows & drawn)) for rows in members.values()]).T
            p = np.clip(hypergeom.sf(hits - 1, len(universe), sizes, len(drawn)), 0, 1)
            fold = hits / len(drawn) / (sizes / len(universe))
            numbers = zip(
                hits.tolist(),
                sizes.tolist(),
                fold.tolist(),
                p.tolist(),
                false_discovery_control(p).tolist(),
                strict=True,
            )
            for (name, rows), figures in zip(members.items(), numbers, strict=True):
                terms.append(
                    Term(label, name, *figures, "; ".join(ranker.mirna_names[row] for row in sorted(rows & drawn)))
                )
    notes.append(
        f"The background is every candidate miRNA for {ranker.disease_names[disease]} in {ranker.data.coverage}. "
        "A shortlist favours well-studied miRNAs and was made from the same families and diseases, so this "
        "describes it and does not confirm it."
    )
    return Enrichment(
        sorted((term for term in terms if term.in_shortlist), key=lambda term: term.p), [*notes, *ranker.data.caveats]
    )


def _sets(kind: str, ranker: Ranker) -> tuple[dict[str, set[int]], set[int]]:
    """The miRNAs of each set, and those that could be in any."""
    data, everyone = ranker.data, set(range(len(ranker.rows)))
    if kind in ("families", "clusters"):
        infos = data.annotations.mirnas
        labels = (
            [label for row in rows for label in getattr(infos[row], kind)] for rows in data.mirna_identity.rows_of
        )
        return _invert(labels), everyone
    if kind == "diseases":
        return _invert([ranker.disease_names[at] for at in np.flatnonzero(row)] for row in ranker.known), everyone
    groups, targets, regulators = data.mirna_identity.groups, data.annotations.targets, defaultdict(set)
    for mirna, gene in zip(groups[targets.mirna].tolist(), targets.gene.tolist(), strict=True):
        regulators[gene.upper()].add(mirna)
    listed = _read_gmt(kind, data) if regulators or kind != "functions" else {}
    members = {member for own in listed.values() for member in own}
    as_genes = {member: regulators[member.upper()] for member in members if member.upper() in regulators}
    as_mirnas = {
        member: set(groups[rows].tolist()) for member in members if (rows := data.mirna_identity.rows_named(member))
    }
    if members and not (as_genes or as_mirnas):
        raise InputError(f"{kind} lists none of the data's miRNAs, and none of their known target genes.")
    # Only a miRNA with a known target can be in a gene set, so the others would inflate every test.
    meant, eligible = (
        (as_mirnas, everyone) if len(as_mirnas) > len(as_genes) else (as_genes, set().union(*regulators.values()))
    )
    return {
        name: {mirna for member in own for mirna in meant.get(member, ())} for name, own in listed.items()
    }, eligible


def _invert(labels: Iterable[Iterable[str]]) -> dict[str, set[int]]:
    sets = defaultdict(set)
    for row, own in enumerate(labels):
        for label in own:
            sets[label].add(row)
    return sets


def _read_gmt(kind: str, data: Dataset) -> dict[str, list[str]]:
    path = (
        fetch_recorded("targets/hallmark.gmt", data.account.hashes) if kind == "functions" else Path(kind).expanduser()
    )
    if not path.is_file():
        raise InputError(f"{kind!r} is neither a GMT file nor one of {', '.join(KINDS)}.")
    sets: dict[str, list[str]] = defaultdict(list)
    for number, line in enumerate(read_text(path).splitlines(), start=1):
        name, *cells = (cell.strip() for cell in line.split("\t"))
        if line.strip() and len(cells) < 2:
            raise InputError(
                f"{path}, row {number}: a GMT row is a name, a description and members, separated by tabs."
            )
        sets[name] += filter(None, cells[1:])
    return sets
