"""Bringing what an older release saved up to today's format, in memory. The folder is never changed."""

from dataclasses import asdict
from typing import Any

import numpy as np

from mda_jax.analysis.evidence import Evidence
from mda_jax.data.storage import pack_hierarchy, unpack_mesh
from mda_jax.data.time import last_year, report_times
from mda_jax.readers.hierarchy import with_bundled_names
from mda_jax.readers.public.hmdd import V4_ALONE

Json = dict[str, Any]
_MARGIN = 6  # Format 1 kept CNNMDA's rows and factors behind this many columns of padding.
_DAMPING = 0.95  # Format 1 kept DMFVAE's dense kernel before this share of its mean was taken out.


def from_format_1(names: Json, arrays: dict[str, np.ndarray], described: Json) -> tuple[Json, Json]:
    """The contents of `dataset.json` and `prediction.json`. The diseases are placed in today's hierarchy."""
    hierarchy = with_bundled_names(unpack_mesh(names))
    keys, hierarchy = hierarchy.place(names["diseases"], names["descriptors"])
    pmids = arrays["records.pmid"]
    caveats = ["This run was made by mda_jax 0.1.0, without the Disease Ontology. Train again for today's lists."]
    if names["release"] == "HMDD v4.0":
        caveats.append(V4_ALONE)
    record = described["track_record"]
    if record:
        # It has shares of a top 20, over the diseases that gained any miRNA.
        scale = 20 * record["diseases"] / record["all_diseases"]
        hits = [scale * record[order] for order in ("score", "specificity", "popularity", "chance")]
        record = {"cut": record["cut"], "years": 0, "overall": [record["all_diseases"], *hits], "by_band": []}
        caveats.append("Its track record also counts pairs that were not new, and so is too high.")
    names = names | {
        "sources": [(names["release"], last_year(report_times(pmids, arrays["records.year"], 0 * pmids)))],
        "caveats": caveats,
        "disease_keys": keys,
        "hierarchy": pack_hierarchy(hierarchy),
        "similarity_is_independent": False,
        "texts": {},
    }

    def evidence(name: str, supported: dict[str, list[int]]) -> Json:
        """Its diseases were keyed by MeSH ID, or else by wording."""
        today, placed = hierarchy.place(list(supported))
        listed: dict[str, list[int]] = {}
        for key, rows in zip(today, supported.values(), strict=True):
            listed[key] = sorted({*listed.get(key, ()), *rows})
        return asdict(Evidence.placed(name, listed, placed, is_literature=name in ("miRCancer", "miR2Disease")))

    return names, described | {
        "track_record": record,
        "evidence": [evidence(**own) for own in described["evidence"]],
    }


def weights_from_format_1(described: Json, weights: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """The papers' networks now keep their parameters as the plain Flax layers do, and their features beside them."""
    if described["model"] == "cnnmda":
        columns = slice(_MARGIN, _MARGIN + described["settings"]["nmf"]["rank"])
        features = {name: weights[f"inputs/right/{side}/padded"][-1, :, columns] for side, name in enumerate("xy")}
        moved, weights = _cnnmda_parameter, weights | _left_rows(weights)
    elif described["model"] == "dmfvae":
        features = {name: weights[f"inputs/{name}"][-1] for name in ("mirnas", "diseases")}
        moved = _dmfvae_parameter
    else:
        return weights
    weights = dict(moved(*item) if item[0].startswith("state/params/") else item for item in weights.items())
    return weights | {f"state/{name}": array for name, array in features.items()}


def _left_rows(weights: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """CNNMDA's rows, indexed for today's wider windows."""
    from mda_jax.nn.windows import make_rows  # Questions do without JAX.

    columns = slice(_MARGIN, _MARGIN + len(weights["inputs/places/0"]) + len(weights["inputs/places/1"]))
    indexed: dict[str, np.ndarray] = {}
    for side in ("inputs/left/0", "inputs/left/1"):
        rows = make_rows(weights[f"{side}/padded"][-1, :, columns], weights[f"{side}/own_column"][-1])
        indexed |= {f"{side}/{name}": array[None] for name, array in rows._asdict().items()}
    return indexed


def _cnnmda_parameter(name: str, array: np.ndarray) -> tuple[str, Any]:
    _, _, side, _, parameter = name.split("/")
    layer, kind = parameter.split("_")
    return f"state/params/params/{side}/{layer}/{kind}", array.reshape(-1, 2) if parameter == "dense_kernel" else array


def _dmfvae_parameter(name: str, array: np.ndarray) -> tuple[str, Any]:
    if name.endswith("dense_kernel"):
        array = (array - _DAMPING * array.mean(axis=2, keepdims=True)).reshape(-1, array.shape[-1])
    elif "convolution_" in name and name.endswith("kernel"):
        channels = 1 if "convolution_0" in name else array.shape[-1]
        array = array.reshape(1, -1, channels, array.shape[-1])
    return name.replace("dense_", "dense/"), array
