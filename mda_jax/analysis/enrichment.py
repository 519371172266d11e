"""What a shortlist has in common: hypergeometric tests over sets of miRNAs, in the manner of TAM."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mda_jax.analysis.answers import Shortlist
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
    data, column = shortlist.ranker.data, shortlist.candidates[0].column
    chosen = {candidate.row for candidate in shortlist.candidates}
    twins = shortlist.ranker.twins
    # Each miRNA once, under the name that the shortlist has for it.
    background = (
        set(shortlist.ranker.ordered(column, "score").tolist()) - {t for row in chosen for t in twins[row]} | chosen
    )
    terms, notes = [], []
    for kind in sets:
        members = {name: rows & background for name, rows in _sets(kind, shortlist).items()}
        # Only a miRNA with a known target can be in a gene set, so the others would inflate every test.
        universe = (
            background & set(data.annotations.targets.mirna.tolist()) if _is_of_genes(kind, shortlist) else background
        )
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
                terms.append(Term(label, name, *figures, "; ".join(data.mirnas[row] for row in sorted(rows & drawn))))
    notes.append(
        f"The background is every candidate miRNA for {data.diseases[column]} in {data.release}. A shortlist favours "
        "well-studied miRNAs and was made from the same families and diseases, so this describes it and does not "
        "confirm it."
    )
    return Enrichment(sorted((term for term in terms if term.in_shortlist), key=lambda term: term.p), notes)


def _sets(kind: str, shortlist: Shortlist) -> dict[str, set[int]]:
    data = shortlist.ranker.data
    if kind in ("families", "clusters"):
        return _invert(getattr(info, kind) for info in data.annotations.mirnas)
    if kind == "diseases":
        return _invert([data.diseases[column] for column in np.flatnonzero(row)] for row in data.known)
    if _is_of_genes(kind, shortlist):
        targets, regulators = data.annotations.targets, defaultdict(set)
        for row, gene in zip(targets.mirna.tolist(), targets.gene.tolist(), strict=True):
            regulators[gene.upper()].add(row)
        listed = _read_gmt(kind, data) if regulators else {}
        return {
            name: {row for gene in genes for row in regulators.get(gene.upper(), ())} for name, genes in listed.items()
        }
    same_as = data.mirna_identity.rows_named
    return {name: {row for own in mirnas for row in same_as(own)} for name, mirnas in _read_gmt(kind, data).items()}


def _is_of_genes(kind: str, shortlist: Shortlist) -> bool:
    """A GMT file is of genes if more of its members are known targets than are the data's miRNAs."""
    if kind in KINDS:
        return kind == "functions"
    data = shortlist.ranker.data
    members = {member for listed in _read_gmt(kind, data).values() for member in listed}
    genes = len(
        {member.upper() for member in members} & {gene.upper() for gene in data.annotations.targets.gene.tolist()}
    )
    mirnas = sum(bool(data.mirna_identity.rows_named(member)) for member in members)
    if not genes + mirnas:
        raise InputError(f"{kind} lists none of the data's miRNAs, and none of their known target genes.")
    return genes > mirnas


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
