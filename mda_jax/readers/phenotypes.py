"""Disease similarity from a table of diseases and their symptoms or other phenotypes."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy import sparse

from mda_jax.data.hierarchy import Hierarchy, wording
from mda_jax.data.names import name_key
from mda_jax.errors import InputError
from mda_jax.readers.cells import is_number
from mda_jax.readers.columns import names_a_column
from mda_jax.readers.tables import read_table


def phenotype_similarity(path: Path, keys: Sequence[str], hierarchy: Hierarchy) -> np.ndarray:
    """The cosine of TF-IDF profiles, (diseases, diseases); NaN for a disease that the table lacks."""
    counts = _read_counts(path, hierarchy)
    row_of = {disease: row for row, disease in enumerate(dict.fromkeys(disease for disease, _ in counts))}
    _, columns = np.unique([phenotype for _, phenotype in counts], return_inverse=True)
    weights = np.array(list(counts.values())) * np.log(len(row_of) / np.bincount(columns))[columns]
    profiles = sparse.csr_array((weights, ([row_of[disease] for disease, _ in counts], columns)))
    at = np.array([row_of.get(key, -1) for key in keys])
    if (at < 0).all():
        raise InputError(f"{path} has none of the data's diseases, such as {hierarchy.label(keys[0])!r}.")
    products = (profiles[at] @ profiles[at].T).toarray()
    lengths = np.where((at >= 0) & (products.diagonal() > 0), np.sqrt(products.diagonal()), np.nan)
    return (products / np.outer(lengths, lengths)).astype(np.float32)


def _read_counts(path: Path, hierarchy: Hierarchy) -> dict[tuple[str, str], float]:
    table = read_table(path)
    header, body = table.rows[0], table.starting_at(1)

    def column(pattern: str) -> int | None:
        return next((at for at, cell in enumerate(header) if re.search(pattern, cell, re.IGNORECASE)), None)

    phenotype_at, count_at = column("symptom|phenotype|hpo"), column("count|occurrence|weight|frequency")
    disease_at = [
        at
        for role in ("mesh", "disease")
        for at, cell in enumerate(header)
        if at != phenotype_at and names_a_column(cell, (role,))
    ]
    if phenotype_at is None or not disease_at or not body.rows:
        raise InputError(f"{path} needs a header with 'disease' and 'phenotype' (or 'symptom'), and rows below it.")
    counts: dict[tuple[str, str], float] = defaultdict(float)
    keys: dict[tuple[str, ...], str] = {}
    for index, row in enumerate(body.rows):
        if len(row) != len(header) or (count_at is not None and not is_number(row[count_at])):
            raise InputError(f"{body.where(index)} does not fit the header: {', '.join(header)}.")
        names = tuple(row[at] for at in disease_at)
        if names not in keys:
            keys[names] = next((hierarchy.key(name) for name in names if hierarchy.keys_of(name)), wording(names[-1]))
        counts[keys[names], name_key(row[phenotype_at])] += (
            1 if count_at is None else float(row[count_at].replace(",", "."))
        )
    return counts
