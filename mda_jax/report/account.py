"""What became of the input."""

from typing import Any

from mda_jax.data.dataset import Account, Dataset
from mda_jax.words import counted


def _rows(account: Account) -> dict[str, Any]:
    return {
        "rows_read": account.rows_read,
        "columns": account.columns,
        "ignored_columns": account.ignored_columns,
        "duplicate_rows": account.repeats,
        "skipped_rows": account.skipped,
        "spellings_merged": account.respelled,
        "notes": account.notes,
    }


def account_detail(data: Dataset) -> dict[str, Any]:
    """In full. Where sources were joined, `sources` has the rows of each."""
    annotations, hierarchy = data.annotations, data.annotations.hierarchy
    diseases = list(zip(data.diseases, annotations.disease_keys, annotations.descriptors, strict=True))
    name_of = {key: name for name, key, _ in diseases}
    return {
        **_rows(data.account),
        "sources": {name: _rows(own) for name, own in data.account.parts.items()},
        "pairs": int(data.known.sum()),
        "caveats": data.caveats,
        "mirnas_without_annotation": [
            name for name, info in zip(data.mirnas, annotations.mirnas, strict=True) if not info.loci
        ],
        "diseases_without_mesh": [name for name, _, nearest in diseases if not nearest],
        "mesh": {name: key for name, key, nearest in diseases if key == nearest},
        "narrower_than": {
            name: [name_of.get(parent) or hierarchy.label(parent) for parent in hierarchy.parents(key)]
            for name, key, nearest in diseases
            if nearest and key != nearest
        },
    }


def account_in_words(data: Dataset) -> list[str]:
    annotations = data.annotations
    return [
        *(line for name, own in data.account.parts.items() for line in own.in_words(name)),
        *data.account.in_words(repr(data)),
        f"Without annotation: {counted(sum(not info.loci for info in annotations.mirnas), 'miRNA')}, "
        f"{counted(annotations.descriptors.count(''), 'disease')}.",
        *data.caveats,
    ]
