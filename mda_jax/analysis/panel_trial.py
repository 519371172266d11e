"""Judging `panel`: from the miRNAs that a later paper reports, find the paper's disease."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy.stats import hypergeom, rankdata

from mda_jax.analysis.panels import PanelModel
from mda_jax.data.dataset import Dataset
from mda_jax.data.pooling import pooled
from mda_jax.data.time import cut_in_words, cut_time
from mda_jax.errors import InputError
from mda_jax.similarity.relatedness import disease_relatedness

SMALLEST_PANEL = 4


class Figures(NamedTuple):
    mean_reciprocal_rank: float
    top10: float  # The share of panels whose disease is among the first ten.


def try_panels(data: Dataset, cut: int) -> tuple[int, dict[str, Figures]]:
    """The number of panels after the cut, and each method's figures. Names first seen after it are left out."""
    merged = pooled(data)
    earlier = merged.until(cut_time(cut))
    seen = earlier.names_with_pairs
    earlier, later = earlier.subset(*seen), merged.subset(*seen).records
    papers = defaultdict(set)
    for mirna, disease, pmid in zip(*later.select((later.time > cut_time(cut)) & (later.pmid > 0))[:3], strict=True):
        papers[pmid, disease].add(int(mirna))
    panels = [(disease, sorted(own)) for (_, disease), own in papers.items() if len(own) >= SMALLEST_PANEL]
    if not panels:
        raise InputError(f"No paper after {cut_in_words(cut)} has a PMID and {SMALLEST_PANEL} miRNAs for one disease.")
    model, known = PanelModel(earlier, disease_relatedness(earlier)), earlier.known
    degrees, places = known.sum(axis=0), defaultdict(list)
    for disease, mirnas in panels:
        overlap, specificity = known[mirnas].sum(axis=0), model.evidence(mirnas).sum(axis=0, dtype=int)
        for method, scores in {
            "panel": np.where(overlap > 0, model.prior + specificity, -np.inf),
            "panel, by specificity": np.where(overlap > 0, specificity, -np.inf),
            "hypergeometric": -hypergeom.sf(overlap - 1, len(known), degrees, len(mirnas)),
            "popularity": degrees,
        }.items():
            places[method].append(rankdata(-scores)[disease])
    return len(panels), {
        method: Figures(float(np.mean(1 / np.array(own))), float(np.mean(np.array(own) <= 10)))
        for method, own in places.items()
    }
