"""A data set as JSON and plain arrays, so that a run folder needs nothing outside it."""

from typing import Any

import numpy as np

from mda_jax.data.dataset import Annotations, Dataset, Origin
from mda_jax.data.hierarchy import Hierarchy
from mda_jax.data.mesh import Descriptor, Mesh
from mda_jax.data.mirbase import MirnaInfo
from mda_jax.data.records import TEXT_FIELDS, Records, Targets, numbered

_SIMILARITIES = ("mirna_similarity", "disease_similarity", "phenotype_similarity")


def pack(data: Dataset) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    annotations, records = data.annotations, data.records._asdict()
    names: dict[str, Any] = {
        "sources": data.sources,
        "caveats": data.caveats,
        "mirnas": data.mirnas,
        "diseases": data.diseases,
        "mirna_info": [info._asdict() for info in annotations.mirnas],
        "disease_keys": annotations.disease_keys,
        "descriptors": annotations.descriptors,
        "mesh": list(annotations.mesh.descriptors.values()),
        "hierarchy": pack_hierarchy(annotations.hierarchy),
        "similarity_is_independent": annotations.similarity_is_independent,
        "texts": {},
    }
    for field in TEXT_FIELDS:  # Each distinct text once: a paper's sentence serves all its miRNAs.
        numbers, names["texts"][field] = numbered(records[field])
        records[field] = np.array(numbers, np.int32)
    arrays = {
        **{f"records.{field}": column for field, column in records.items()},
        **{f"targets.{field}": column for field, column in annotations.targets._asdict().items()},
        **{name: getattr(annotations, name) for name in _SIMILARITIES if getattr(annotations, name) is not None},
    }
    return names, arrays


def pack_hierarchy(hierarchy: Hierarchy) -> dict[str, Any]:
    """What it adds to MeSH."""
    return {"meanings": hierarchy.meanings, "more_parents": hierarchy.more_parents, "labels": hierarchy.labels}


def unpack_mesh(names: dict[str, Any]) -> Mesh:
    return Mesh(Descriptor(*map(_frozen, descriptor)) for descriptor in names["mesh"])


def unpack(names: dict[str, Any], arrays: dict[str, np.ndarray]) -> Dataset:
    annotations = Annotations(
        tuple(MirnaInfo(**{field: _frozen(value) for field, value in info.items()}) for info in names["mirna_info"]),
        tuple(names["disease_keys"]),
        tuple(names["descriptors"]),
        Hierarchy(unpack_mesh(names), **names["hierarchy"]),
        Targets(*(arrays[f"targets.{field}"] for field in Targets._fields)),
        **{name: arrays.get(name) for name in _SIMILARITIES},
        similarity_is_independent=names["similarity_is_independent"],
    )
    records = {name.removeprefix("records."): own for name, own in arrays.items() if name.startswith("records.")}
    records |= {field: np.array(texts, object)[records[field]] for field, texts in names["texts"].items()}
    return Dataset(
        tuple(Origin(*origin) for origin in names["sources"]),
        tuple(names["mirnas"]),
        tuple(names["diseases"]),
        Records.of(**records),
        annotations,
        caveats=tuple(names["caveats"]),
    )


def _frozen(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value
