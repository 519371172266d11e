"""One closeness for each side, used only to choose which known pairs to cite for a candidate."""

import numpy as np
from scipy import sparse

from mda_jax.data.dataset import Dataset
from mda_jax.data.names import disease_words, standard_mirna_name
from mda_jax.similarity.semantic import sd1
from mda_jax.similarity.sets import cosine, membership, share_any


def _profile_cosine(known: np.ndarray) -> np.ndarray:
    return cosine(sparse.csr_array(known, dtype=np.float32), idf=True).toarray()


def mirna_relatedness(data: Dataset) -> np.ndarray:
    """(miRNAs, miRNAs), 0 to 1: half for a shared family, cluster or number, half for shared diseases."""
    named = zip(data.mirnas, data.annotations.mirnas, strict=True)
    kin = share_any([(standard_mirna_name(name, parts=()), *info.families, *info.clusters) for name, info in named])
    return ((kin + _profile_cosine(data.known)) / 2).astype(np.float16)


def disease_relatedness(data: Dataset) -> np.ndarray:
    """(diseases, diseases), 0 to 1: mostly MeSH or the words of the name, the rest for shared miRNAs."""
    words = cosine(membership(list(map(disease_words, data.diseases))), idf=True).toarray()
    meaning = np.maximum(sd1(data.annotations.descriptors, data.annotations.mesh), words)
    np.fill_diagonal(meaning, 0)
    return (0.7 * meaning + 0.3 * _profile_cosine(data.known.T)).astype(np.float16)
