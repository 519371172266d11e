"""A data set in which each miRNA and each disease has one name."""

from dataclasses import replace

import numpy as np

from mda_jax.data.dataset import Dataset
from mda_jax.data.mirbase import MirnaInfo


def pooled(data: Dataset) -> Dataset:
    """Its rows and columns are the groups of `mirna_identity` and `disease_identity`, under their first names.

    A paper that is listed under each locus of a miRNA counts once.
    """
    mirnas, diseases = data.mirna_identity, data.disease_identity
    if (len(mirnas.rows_of), len(diseases.columns_of)) == data.shape:
        return data
    firsts = (
        np.isin(np.arange(size), [members[0] for members in groups])
        for size, groups in zip(data.shape, (mirnas.rows_of, diseases.columns_of), strict=True)
    )
    kept, records, targets = data.subset(*firsts), data.records, data.annotations.targets
    records = records._replace(mirna=mirnas.groups[records.mirna], disease=diseases.groups[records.disease])
    annotations = replace(
        kept.annotations,
        mirnas=tuple(_united([data.annotations.mirnas[row] for row in rows]) for rows in mirnas.rows_of),
        targets=targets._replace(mirna=mirnas.groups[targets.mirna]),
    )
    return replace(kept, records=records.distinct(), annotations=annotations)


def _united(infos: list[MirnaInfo]) -> MirnaInfo:
    lists = (
        tuple(dict.fromkeys(item for own in field for item in own)) for field in list(zip(*infos, strict=True))[:-1]
    )
    return MirnaInfo(*lists)._replace(generic=any(info.generic for info in infos))  # type: ignore[arg-type]
