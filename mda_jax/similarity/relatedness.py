"""One closeness for each side, for citing known pairs, for panels, and for diseases outside the data."""

import numpy as np
from scipy import sparse

from mda_jax.data.dataset import Dataset
from mda_jax.data.names import disease_words, standard_mirna_name
from mda_jax.similarity.semantic import sd1, shared_contribution, wang_contributions
from mda_jax.similarity.sets import cosine, membership, rarity, share_any, unit_length

_MEANING = 0.7


def _profile_cosine(known: np.ndarray) -> np.ndarray:
    return cosine(sparse.csr_array(known, dtype=np.float32), idf=True).toarray()


def mirna_relatedness(data: Dataset) -> np.ndarray:
    """(miRNAs, miRNAs), 0 to 1: half for a shared family, cluster or number, half for shared diseases."""
    named = zip(data.mirnas, data.annotations.mirnas, strict=True)
    kin = share_any([(standard_mirna_name(name, parts=()), *info.kin) for name, info in named])
    return ((kin + _profile_cosine(data.known)) / 2).astype(np.float16)


def disease_relatedness(data: Dataset) -> np.ndarray:
    """(diseases, diseases), 0 to 1: mostly MeSH or the words of the name, the rest for shared miRNAs."""
    words = cosine(membership(list(map(disease_words, data.diseases))), idf=True).toarray()
    meaning = np.maximum(sd1(data.annotations.descriptors, data.annotations.mesh), words)
    np.fill_diagonal(meaning, 0)
    return (_MEANING * meaning + (1 - _MEANING) * _profile_cosine(data.known.T)).astype(np.float16)


def relatedness_of_outsiders(data: Dataset, n_own: int) -> np.ndarray:
    """(later diseases, the first `n_own`): the same for diseases with no pair. Only the first weigh the words."""
    terms = wang_contributions(data.annotations.descriptors, data.annotations.mesh)
    words = membership(list(map(disease_words, data.diseases)))
    words = unit_length(words * rarity(words[:n_own]))
    meaning = np.maximum(shared_contribution(terms[n_own:], terms[:n_own]), (words[n_own:] @ words[:n_own].T).toarray())
    return (_MEANING * meaning).astype(np.float16)
