"""From what a user types to a disease or a miRNA of a run. It never guesses."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from mda_jax.data.dataset import Dataset
from mda_jax.data.mirbase import MirnaInfo
from mda_jax.data.names import disease_words, looks_like_mirna, name_key, standard_mirna_name
from mda_jax.errors import InputError, MissingFileError

_SUGGESTIONS = 5
_LONGEST_QUERY = 200


class Match(NamedTuple):
    position: int | None  # None for a MeSH disease that is not in the data.
    descriptor: str
    note: str


def find_disease(data: Dataset, query: str) -> Match:
    mesh, descriptors = data.annotations.mesh, data.annotations.descriptors
    words = disease_words(query)
    spelled = [at for at, name in enumerate(data.diseases) if name_key(name) == name_key(query)]
    worded = [at for at, name in enumerate(data.diseases) if words and disease_words(name) == words]
    if spelled or worded:
        descriptor = descriptors[(spelled or worded)[0]]
    else:
        # "Alzheimer's" is short for "Alzheimer's disease".
        descriptor = mesh.resolve(query) or (mesh.resolve(f"{query} disease") if words else "")
    fitting = list(
        dict.fromkeys([*spelled, *worded, *(at for at, own in enumerate(descriptors) if own and own == descriptor)])
    )
    heading = mesh.descriptors[descriptor].heading if descriptor else ""
    if fitting:
        counts = data.known.sum(axis=0)
        best = max(spelled or worded or fitting, key=lambda at: counts[at])
        note = f"{query!r} matched {data.diseases[best]}" + (f" (MeSH {descriptor}, {heading})." if descriptor else ".")
        return Match(best, descriptor, note + _also(data.diseases, fitting, best, counts))
    if descriptor:
        return Match(None, descriptor, f"{query!r} matched {heading} (MeSH {descriptor}).")
    terms = {term: own.heading for own in mesh.descriptors.values() for term in (own.heading, *own.entry_terms)}
    hint = _suggest(query, terms | {name: name for name in data.diseases})
    raise InputError(
        f"No disease in {data.release} or MeSH is called {query!r}. {hint or 'Try its MeSH heading or ID.'}"
    )


def find_mirna(data: Dataset, query: str) -> Match:
    identity, standard = data.mirna_identity, standard_mirna_name(query)
    spelled = [at for at, name in enumerate(data.mirnas) if name_key(name) == name_key(query)]
    spelled = spelled or [at for at, name in enumerate(data.mirnas) if standard_mirna_name(name) == standard]
    # mir-17-92 is no locus of mir-17, so a name with a locus must be in the data or in miRBase.
    has_locus = standard != standard_mirna_name(query, parts=("letters", "arm"))
    fitting = list(dict.fromkeys([*spelled, *(identity.rows_named(query) if spelled or not has_locus else ())]))
    if not fitting and looks_like_mirna(query) and (info := _mirbase_info(query)).loci:
        fitting = identity.rows_named(query, info)
    if not fitting:
        hint = _suggest(standard, {name: name for name in data.mirnas})
        raise InputError(f"No miRNA in {data.release} is called {query!r}. {hint}".strip())
    counts = data.known.sum(axis=1)
    best = max(spelled or fitting, key=lambda at: counts[at])
    return Match(best, "", f"{query!r} matched {data.mirnas[best]}." + _also(data.mirnas, fitting, best, counts))


def _mirbase_info(query: str) -> MirnaInfo:
    """Former names and accessions are known only to miRBase itself."""
    from mda_jax.readers.mirbase import load_mirbase

    try:
        return load_mirbase({}).resolve(query)
    except MissingFileError:
        return MirnaInfo()


def _also(names: tuple[str, ...], fitting: Iterable[int], best: int, counts: np.ndarray) -> str:
    others = [f"{names[at]} ({counts[at]} known)" for at in fitting if at != best]
    return f" It was used, with {counts[best]} known; these also fit: {'; '.join(others)}." if others else ""


def _suggest(query: str, shown_as: dict[str, str]) -> str:
    """Names that are spelled nearly like the query, then names that hold all its words."""
    from rapidfuzz import fuzz, process

    names, words = list(shown_as.values()), disease_words(query[:_LONGEST_QUERY])
    wordings = list(map(disease_words, shown_as))
    alike = process.extract(
        " ".join(words), list(map(" ".join, wordings)), scorer=fuzz.ratio, limit=50, score_cutoff=80
    )
    holding = [name for name, own in zip(names, wordings, strict=True) if words and set(words) <= set(own)]
    suggestions = list(dict.fromkeys([*(names[at] for _, _, at in alike), *sorted(holding, key=len)]))
    return f"Did you mean: {'; '.join(suggestions[:_SUGGESTIONS])}?" if suggestions else ""
