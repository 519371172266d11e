"""What is already known: the reports for a disease or a miRNA."""

import re
from functools import cache
from typing import Any

import numpy as np

from mda_jax.analysis.lookup import find_disease, find_mirna
from mda_jax.analysis.ordering import falling_order
from mda_jax.analysis.prediction import Prediction
from mda_jax.analysis.table import Answer
from mda_jax.data.dataset import Dataset
from mda_jax.errors import InputError
from mda_jax.words import counted

HEADER = ("mirna", "disease", "pmid", "year", "evidence", "direction", "causal", "sentence", "source")
YEAR_NOTE = "A year that the source does not state is estimated from the PMID, and may be off by one."
# HMDD's "knock down" is an experiment, not a direction.
_DIRECTION = re.compile(r"(?:^|expression[_-]|nosis[_-]|\| )(up|down|over|under|in(?=cr)|de(?=cr))(?:\b|reg|expr|cr)")


@cache
def direction(category: str) -> str:
    """How a kind of evidence says that the miRNA's level differs in the disease: up, down, both, or nothing."""
    found = {"up" if word in ("up", "over", "in") else "down" for word in _DIRECTION.findall(category.lower())}
    return "both" if len(found) > 1 else "".join(found)


def report_rows(data: Dataset, indices: np.ndarray) -> list[list[Any]]:
    """Under `HEADER`."""
    records = data.records.select(indices)
    columns = (own.tolist() for own in (records.mirna, records.disease, records.pmid, records.time.astype(int)))
    texts = records.category, records.causal, records.sentence, records.source
    return [
        [
            *(data.mirnas[row], data.diseases[column], pmid or None, year or None),
            *(category, direction(category), "yes" if causal else "", sentence, data.sources[source].name),
        ]
        for row, column, pmid, year, category, causal, sentence, source in zip(*columns, *texts, strict=True)
    ]


def reports_of(data: Dataset, mirnas: list[int] | None = None, diseases: list[int] | None = None) -> np.ndarray:
    """The indices of the records for some groups of miRNAs and of diseases, the latest first. None is any."""
    chosen = np.ones(len(data.records.mirna), bool)
    if mirnas is not None:
        chosen &= np.isin(data.mirna_identity.groups, mirnas)[data.records.mirna]
    if diseases is not None:
        chosen &= np.isin(data.disease_identity.groups, diseases)[data.records.disease]
    indices = np.flatnonzero(chosen)
    return indices[falling_order(data.records.select(indices).time)]


def known(prediction: Prediction, disease: str = "", *, mirna: str = "") -> Answer:
    """The reports for a disease and its narrower forms, for a miRNA, or for the two together."""
    if not (disease.strip() or mirna.strip()):
        raise InputError("Name a disease or a miRNA.")
    data, mirnas, diseases, notes = prediction.data, None, None, []
    if mirna.strip():
        group, matched = find_mirna(data, mirna)
        mirnas = [group]
        notes.append(matched)
    if disease.strip():
        key, matched = find_disease(data, disease)
        diseases = data.disease_identity.at_or_below(key)
        notes.append(f"{matched} Its narrower forms are included.")
    indices = reports_of(data, mirnas, diseases)
    records = data.records.select(indices)
    n_mirnas, n_diseases = (
        len(set(identity.groups[own].tolist()))
        for identity, own in ((data.mirna_identity, records.mirna), (data.disease_identity, records.disease))
    )
    notes.append(
        f"{counted(len(indices), 'report')}, of {counted(n_mirnas, 'miRNA')} and {counted(n_diseases, 'disease')}, "
        f"in {data.coverage}."
    )
    if others := " and ".join(prediction.literature):
        notes.append(f"What only {others} list is not shown here; `rank --status=all` marks it.")
    notes += [*([YEAR_NOTE] if (records.pmid > 0)[records.year == 0].any() else []), *data.caveats]
    title = f"Reports for {' in '.join(filter(None, [mirna.strip(), disease.strip()]))}"
    return Answer(title, HEADER, report_rows(data, indices), notes, HEADER[:-1])
