"""From what a user types to a disease or a miRNA of a run. It never guesses."""

from mda_jax.data.dataset import Dataset
from mda_jax.data.mirbase import MirnaInfo
from mda_jax.data.names import disease_words, looks_like_mirna, name_key, standard_mirna_name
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


def mirnas_named(data: Dataset, query: str) -> list[int]:
    """The groups that a name may mean, those with its very spelling first."""
    identity, standard = data.mirna_identity, standard_mirna_name(query)
    rows = [at for at, name in enumerate(data.mirnas) if name_key(name) == name_key(query)]
    rows = rows or [at for at, name in enumerate(data.mirnas) if standard_mirna_name(name) == standard]
    # mir-17-92 is no locus of mir-17, so a name with a locus must be in the data or in miRBase.
    if not rows and standard == standard_mirna_name(query, parts=("letters", "arm")):
        rows = identity.rows_named(query)
    if not rows and looks_like_mirna(query) and (info := _mirbase_info(query)).loci:
        rows = identity.rows_named(query, info)
    return list(dict.fromkeys(identity.groups[rows].tolist()))


def find_mirna(data: Dataset, query: str) -> tuple[int, str]:
    """A miRNA's group, and a note on what the query matched."""
    groups = mirnas_named(data, query)
    names = [" = ".join(data.mirnas[row] for row in data.mirna_identity.rows_of[group]) for group in groups]
    if len(groups) > 1:
        raise InputError(f"{query!r} may mean: {'; '.join(names)}. Name one of them.")
    if not groups:
        hint = _suggest(standard_mirna_name(query), {name: name for name in data.mirnas})
        raise InputError(f"No miRNA in {data.release} is called {query!r}. {hint}".strip())
    return groups[0], f"{query!r} matched {names[0]}."


def _mirbase_info(query: str) -> MirnaInfo:
    """Former names and accessions are known only to miRBase itself."""
    from mda_jax.readers.mirbase import resolve_mirnas

    try:
        return resolve_mirnas([query], {})[0]
    except MissingFileError:
        return MirnaInfo()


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
