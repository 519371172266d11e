"""What a list of miRNAs has in common, beyond being well studied."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mda_jax.analysis.answers import Shortlist
from mda_jax.analysis.lookup import match_mirnas
from mda_jax.analysis.prediction import Prediction
from mda_jax.analysis.shortlist import Ranker
from mda_jax.analysis.stratified import false_discovery_rates, strata_of, stratified_test
from mda_jax.errors import InputError
from mda_jax.readers.downloads import fetch_recorded
from mda_jax.readers.gene_sets import read_gmt

KINDS = ("families", "clusters", "diseases", "functions")
_SMALLEST_SET = 2


class Term(NamedTuple):
    kind: str
    name: str
    in_shortlist: int
    in_background: int
    fold: float  # `in_shortlist` over `expected`.
    p: float
    fdr: float  # Benjamini-Hochberg, within the kind.
    mirnas: str
    expected: float  # Of a random list of equally well-studied miRNAs.


class Enrichment(NamedTuple):
    terms: list[Term]  # Those that meet the list, by rising p.
    notes: list[str]


class _Sets(NamedTuple):
    names: Sequence[str]
    members: np.ndarray  # (sets, miRNAs) bool
    fame: np.ndarray  # (miRNAs,): the count that makes one likely to be in any set.
    eligible: np.ndarray  # (miRNAs,) bool


def enrich(
    source: Shortlist | Prediction,
    sets: Sequence[str] = KINDS,
    *,
    mirnas: Sequence[str] = (),
    background: Sequence[str] = (),
) -> Enrichment:
    """Test a shortlist, or any `mirnas` with a prediction's data. `sets` are among KINDS, or paths of GMT files.

    The background is by default a shortlist's candidates, or all the data's miRNAs.
    """
    if any(isinstance(own, str) for own in (sets, mirnas, background)):
        raise InputError("sets, mirnas and background must each be a list of names.")
    ranker, notes = source.ranker if isinstance(source, Shortlist) else Ranker(source), []

    def marked(names: Sequence[str], what: str) -> np.ndarray:
        groups = [match.group for match in match_mirnas(ranker.data, names)]
        if strays := [name for name, group in zip(names, groups, strict=True) if group is None]:
            notes.append(
                f"{len(strays):,} of the {what}'s {len(names):,} names are not in the data, such as {strays[0]}."
            )
        return np.isin(np.arange(len(ranker.rows)), [group for group in groups if group is not None])

    if isinstance(source, Shortlist):
        if not (source.by_disease and source.candidates) or mirnas:
            raise InputError("Enrichment needs one list of miRNAs. Name a disease that has candidates, or give names.")
        chosen = np.isin(np.arange(len(ranker.rows)), [own.mirna for own in source.candidates])
        universe, described = ranker.offered(source.candidates[0].disease, source.status), "the disease's candidates"
        notes.append(
            "A shortlist is made from the same families and diseases, so this describes it and does not confirm it."
        )
    else:
        chosen, universe, described = marked(mirnas, "list"), np.ones(len(ranker.rows), bool), "all the data's miRNAs"
    if not chosen.any():
        raise InputError(f"{ranker.data.release} has none of the miRNAs to test.")
    if background:
        universe, described = marked(background, "background"), "your own, as far as it is"
        if outside := int(np.sum(chosen & ~universe)):
            notes.append(f"{outside} miRNAs of the list were not in the background, and were added to it.")

    terms, counts = [], []
    for kind in sets:
        own, label = _sets(kind, ranker), Path(kind).name
        among = np.flatnonzero((universe | chosen) & own.eligible)
        members, drawn = own.members[:, among], chosen[among]
        kept = np.flatnonzero(members.sum(axis=1) >= _SMALLEST_SET)
        counts.append(f"{label}: {len(kept)} sets; {drawn.sum()} tested against a background of {len(among)} miRNAs.")
        if len(kept) and drawn.any():
            expected, p = stratified_test(members[kept], drawn, strata_of(own.fame[among]))
            for at, usual, *figures in zip(
                kept.tolist(), expected.tolist(), p.tolist(), false_discovery_rates(p).tolist(), strict=True
            ):
                if hits := [ranker.mirna_names[mirna] for mirna in among[members[at] & drawn]]:
                    sizes = len(hits), int(members[at].sum()), len(hits) / usual
                    terms.append(Term._make([label, own.names[at], *sizes, *figures, "; ".join(hits), usual]))
    method = (
        f"The background is {described} in {ranker.data.coverage}. Each miRNA is compared only with those that "
        "have about as many known diseases or, for gene sets, targets, so fame alone enriches nothing."
    )
    return Enrichment(sorted(terms, key=lambda term: term.p), [*counts, method, *notes, *ranker.data.caveats])


def _sets(kind: str, ranker: Ranker) -> _Sets:
    data, everyone = ranker.data, np.ones(len(ranker.rows), bool)
    groups, targets = data.mirna_identity.groups, data.annotations.targets

    def of(members: dict[str, set[int]], fame: np.ndarray = ranker.degrees, eligible: np.ndarray = everyone) -> _Sets:
        grid = np.zeros((len(members), len(everyone)), bool)
        for at, own in enumerate(members.values()):
            grid[at, list(own)] = True
        return _Sets(list(members), grid, fame, eligible)

    if kind in ("families", "clusters"):
        labelled = zip(groups.tolist(), data.annotations.mirnas, strict=True)
        return of(
            _grouped((label, mirna) for mirna, info in labelled if not info.generic for label in getattr(info, kind))
        )
    if kind == "diseases":
        return _Sets(ranker.disease_names, ranker.known.T, ranker.degrees, everyone)
    regulators = _grouped(zip(map(str.upper, targets.gene.tolist()), groups[targets.mirna].tolist(), strict=True))
    if kind == "functions":
        listed = read_gmt(fetch_recorded("targets/hallmark.gmt", {})) if regulators else {}
    elif Path(kind).expanduser().is_file():
        listed = read_gmt(Path(kind).expanduser())
    else:
        raise InputError(f"{kind!r} is neither a GMT file nor one of {', '.join(KINDS)}.")
    names = {member for own in listed.values() for member in own}
    as_genes = {name: regulators[name.upper()] for name in names if name.upper() in regulators}
    as_mirnas = {name: set(groups[rows].tolist()) for name in names if (rows := data.mirna_identity.rows_named(name))}
    if names and not (as_genes or as_mirnas):
        raise InputError(f"{kind} lists none of the data's miRNAs, and none of their known target genes.")
    meant = max(as_genes, as_mirnas, key=len)
    members = {name: {mirna for member in own for mirna in meant.get(member, ())} for name, own in listed.items()}
    if meant is as_mirnas:
        return of(members)
    n_targets = np.bincount([mirna for own in regulators.values() for mirna in own], minlength=len(everyone))
    return of(members, n_targets, n_targets > 0)


def _grouped(pairs: Iterable[tuple[str, int]]) -> dict[str, set[int]]:
    sets = defaultdict(set)
    for label, mirna in pairs:
        sets[label].add(mirna)
    return sets
