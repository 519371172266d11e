"""From what a user types to a disease or a miRNA of a run. It never guesses."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from mda_jax.data.dataset import Dataset
from mda_jax.data.mirbase import MirnaInfo, any_in_mirbase
from mda_jax.data.names import MIRGENEDB_ID, disease_words, looks_like_mirna, name_key, standard_mirna_name
from mda_jax.errors import InputError, MissingFileError

_SUGGESTIONS = 5
_LONGEST_QUERY = 200


def find_disease(data: Dataset, query: str) -> tuple[str, str]:
    """A disease's key in the hierarchy, and a note on what the query matched."""
    hierarchy, identity = data.annotations.hierarchy, data.disease_identity
    keys = identity.keys_of(query)
    if len(keys) > 1:
        raise InputError(f"{query!r} may mean: {'; '.join(map(hierarchy.label, keys))}. Name one of them.")
    if not keys:
        mesh = hierarchy.mesh.descriptors.values()
        terms = {term: own.heading for own in mesh for term in (own.heading, *own.entry_terms)}
        hint = _suggest(query, terms | {name: name for name in (*hierarchy.labels.values(), *data.diseases)})
        raise InputError(
            f"No disease in {data.release}, or in MeSH's branches of diseases and mental disorders, is called "
            f"{query!r}. {hint or 'Try its MeSH heading or ID.'}"
        )
    [key] = keys
    columns, counts = identity.columns_meant(query), data.known.sum(axis=0)
    name, *others = [data.diseases[at] for at in sorted(columns, key=lambda at: -counts[at])] or [hierarchy.label(key)]
    in_mesh = f" (MeSH {key}, {hierarchy.label(key)})" if key in hierarchy.mesh.descriptors else ""
    pooled = f" Reports under {'; '.join(others)} are pooled with it." if others else ""
    return key, f"{query!r} matched {name}{in_mesh}.{pooled}"


class MirnaMatch(NamedTuple):
    groups: list[int]  # Of the data; several if the name is ambiguous, as a precursor is where the data has arms.
    loci: tuple[str, ...]  # In miRBase, where the data lacks the miRNA.
    matures: tuple[str, ...]  # Only the arm that the name gives, if it gives one.

    @property
    def group(self) -> int | None:
        return self.groups[0] if len(self.groups) == 1 else None


def match_mirnas(data: Dataset, names: Sequence[str]) -> list[MirnaMatch]:
    """By spelling, else by miRBase's own, former and mature names."""
    identity, infos = data.mirna_identity, data.annotations.mirnas
    spelled = {key(name): row for key in (standard_mirna_name, name_key) for row, name in enumerate(data.mirnas)}
    rows_of: dict[str, list[int]] = {}
    for name in names:
        row, standard = spelled.get(name_key(name), spelled.get(standard_mirna_name(name))), standard_mirna_name(name)
        # mir-17-92 is no locus of mir-17, so a name with a locus must be in the data or in miRBase.
        by_stem = identity.rows_named(name) if standard == standard_mirna_name(name, parts=("letters", "arm")) else []
        rows_of[name] = by_stem if row is None else [row]
    consulted = any_in_mirbase(infos)
    # MirGeneDB's numbers are not miRBase's.
    lacking = [
        name for name, rows in rows_of.items() if (not rows and looks_like_mirna(name)) or MIRGENEDB_ID.fullmatch(name)
    ]
    in_mirbase = dict(zip(lacking, _mirbase_infos(lacking), strict=False)) if consulted and lacking else {}

    def match(name: str) -> MirnaMatch:
        info = in_mirbase.get(name, MirnaInfo())
        rows = identity.rows_named("", info) if info.loci and not info.generic else rows_of[name]
        matures = info.matures if info.loci else tuple(dict.fromkeys(own for row in rows for own in infos[row].matures))
        arm = standard_mirna_name(name)[-3:]
        other_arm = {"-5p": "-3p", "-3p": "-5p"}.get(arm, "?")
        groups = list(dict.fromkeys(identity.groups[rows].tolist()))
        return MirnaMatch(
            groups,
            () if groups or info.generic else info.loci,
            tuple(own for own in matures if not own.endswith(other_arm)),
        )

    return list(map(cache(match), names))


def find_mirna(data: Dataset, query: str) -> tuple[int, str]:
    """A miRNA's group, and a note on what the query matched."""
    [match] = match_mirnas(data, [query.strip()])
    names = [" = ".join(data.mirnas[row] for row in data.mirna_identity.rows_of[group]) for group in match.groups]
    if len(names) > 1:
        raise InputError(f"{query!r} may mean: {'; '.join(names)}. Name one of them.")
    if match.loci:
        raise InputError(f"{query!r} is in miRBase, but {data.release} has no report of it for any disease.")
    if not names:
        hint = _suggest(standard_mirna_name(query), {name: name for name in data.mirnas})
        raise InputError(f"No miRNA in {data.release} is called {query!r}. {hint}".strip())
    return match.groups[0], f"{query!r} matched {names[0]}."


def _mirbase_infos(names: Sequence[str]) -> Sequence[MirnaInfo]:
    from mda_jax.readers.mirbase import resolve_mirnas

    try:
        return resolve_mirnas(names, {})
    except MissingFileError:
        return []


def _suggest(query: str, shown_as: dict[str, str]) -> str:
    """Names that are spelled nearly like the query, then names that hold all its words."""
    from rapidfuzz import fuzz, process

    names, words = list(shown_as.values()), disease_words(query[:_LONGEST_QUERY])
    wordings = list(map(disease_words, shown_as))
    # A slip in "cancer" must be mended before the word can be read as "neoplasm".
    vocabulary = sorted({word for own in wordings for word in own} | {"cancer", "tumor", "tumour"})
    nearest = (process.extractOne(word, vocabulary, scorer=fuzz.ratio, score_cutoff=80) for word in words)
    words = disease_words(" ".join(own[0] if own else word for word, own in zip(words, nearest, strict=True)))
    alike = process.extract(
        " ".join(words), list(map(" ".join, wordings)), scorer=fuzz.ratio, limit=50, score_cutoff=80
    )
    holding = [name for name, own in zip(names, wordings, strict=True) if words and set(words) <= set(own)]
    suggestions = list(dict.fromkeys([*(names[at] for _, _, at in alike), *sorted(holding, key=len)]))
    return f"Did you mean: {'; '.join(suggestions[:_SUGGESTIONS])}?" if suggestions else ""
