"""The page's indexes of names. Python answers every name in advance, so the script only respells and looks up."""

import contextlib
import re
from collections.abc import Mapping
from typing import Any

from mda_jax.analysis.lookup import match_mirnas
from mda_jax.data.dataset import Dataset
from mda_jax.data.hierarchy import wording
from mda_jax.data.mirbase import any_in_mirbase
from mda_jax.data.names import FILLERS, WORD_RULES
from mda_jax.errors import MissingFileError
from mda_jax.readers.mirbase import load_mirbase

# Patterns and replacements that bring a miRNA's lower-case spellings together; JavaScript reads them too.
MIRNA_RULES = (
    (r"[\s._\u2010-\u2015\u2212]+", "-"),
    (r"^(mature,|star,)|^(hsa-)?(pre-)?(?=mi|let)", ""),
    (r"(-[xs])?-st$", ""),
    (r"^mirlet", "let"),
    (r"^(microrna|mirna)", "mir"),
    (r"(?<=^mir|^let)(?=\d)|(?<=\d[a-z])(?=\d$)", "-"),
)
IN_MIRBASE_ONLY = -1


def _spelling(name: str) -> str:
    name = name.lower()
    for pattern, replacement in MIRNA_RULES:
        name = re.sub(pattern, replacement, name)
    return name


def name_indexes(data: Dataset, number_of: Mapping[str, int]) -> dict[str, Any]:
    """`number_of` has the page's number for each disease's key."""
    return {
        "rules": {"words": WORD_RULES, "fillers": sorted(FILLERS), "mirnas": MIRNA_RULES},
        "diseaseIndex": _diseases(data, number_of),
        "mirnaIndex": _mirnas(data),
    }


def _diseases(data: Dataset, number_of: Mapping[str, int]) -> dict[str, list[int]]:
    hierarchy = data.annotations.hierarchy
    in_mesh = (name for own in hierarchy.mesh.descriptors.values() for name in (own.id, own.heading, *own.entry_terms))
    names = {wording(name): name for name in (*hierarchy.meanings, *in_mesh, *data.diseases)}
    names = {short: short for text in names if (short := re.sub(r"\bdisease\b ?", "", text).strip())} | names
    meant = {text: data.disease_identity.keys_of(name) for text, name in names.items()}
    return {
        text: [number_of[key] for key in keys] for text, keys in meant.items() if keys and set(keys) <= number_of.keys()
    }


def _mirnas(data: Dataset) -> dict[str, list[int]]:
    names = [*data.mirnas, *(own for info in data.annotations.mirnas for own in info.matures)]
    names += [stem + arm for stem in data.mirna_identity.stems for arm in ("", "-5p", "-3p")]
    if any_in_mirbase(data.annotations.mirnas):
        with contextlib.suppress(MissingFileError):
            names += load_mirbase({}).names
        names += [locus + arm for info in data.annotations.mirnas for locus in info.loci for arm in ("-5p", "-3p")]
    index: dict[str, list[int]] = {}
    for name, match in zip(names, match_mirnas(data, names), strict=True):
        if match.groups or match.loci:
            index.setdefault(_spelling(name), match.groups or [IN_MIRBASE_ONLY])
    return index
