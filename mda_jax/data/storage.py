"""A data set as JSON and plain arrays, so that a run folder needs nothing outside it."""

from typing import Any

import numpy as np

from mda_jax.data.dataset import Annotations, Dataset, Records, Targets
from mda_jax.data.mesh import Descriptor, Mesh
from mda_jax.data.mirbase import MirnaInfo

_SIMILARITIES = ("mirna_similarity", "disease_similarity", "phenotype_similarity")


def pack(data: Dataset) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    annotations = data.annotations
    names = {
        "release": data.release,
        "mirnas": data.mirnas,
        "diseases": data.diseases,
        "mirna_info": [info._asdict() for info in annotations.mirnas],
        "descriptors": annotations.descriptors,
        "mesh": list(annotations.mesh.descriptors.values()),
    }
    arrays = {
        **{f"records.{field}": column for field, column in data.records._asdict().items()},
        **{f"targets.{field}": column for field, column in annotations.targets._asdict().items()},
        **{name: getattr(annotations, name) for name in _SIMILARITIES if getattr(annotations, name) is not None},
    }
    return names, arrays


def unpack(names: dict[str, Any], arrays: dict[str, np.ndarray]) -> Dataset:
    def frozen(value: Any) -> Any:
        return tuple(value) if isinstance(value, list) else value

    annotations = Annotations(
        tuple(MirnaInfo(**{field: frozen(value) for field, value in info.items()}) for info in names["mirna_info"]),
        tuple(names["descriptors"]),
        Mesh(Descriptor(*map(frozen, descriptor)) for descriptor in names["mesh"]),
        Targets(*(arrays[f"targets.{field}"] for field in Targets._fields)),
        *(arrays.get(name) for name in _SIMILARITIES),
    )
    records = Records(*(arrays[f"records.{field}"] for field in Records._fields))
    return Dataset(names["release"], tuple(names["mirnas"]), tuple(names["diseases"]), records, annotations)
