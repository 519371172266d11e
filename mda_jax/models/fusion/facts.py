"""What fusion's features may read: the visible reports, and what is known of the names without any report."""

import operator
from collections.abc import Collection
from functools import cached_property

import numpy as np
from scipy import sparse

from mda_jax.data.dataset import Dataset
from mda_jax.data.mesh import TUMOURS
from mda_jax.data.names import disease_words, standard_mirna_name
from mda_jax.models.fusion.votes import Side
from mda_jax.similarity.semantic import sd1, wang_contributions
from mda_jax.similarity.sets import cosine, membership, share_any

_TUMOUR_WORDS = frozenset({"neoplasm", "carcinoma", "adenocarcinoma"})


class Kinship:
    """Kernels that need no association, each (entities, entities) with an empty diagonal. Episodes share them."""

    def __init__(self, data: Dataset, groups: Collection[str]) -> None:
        self._data, self._mesh, self._with_names = data, data.annotations.mesh, "names" in groups
        self.descriptors = data.annotations.descriptors if "mesh" in groups else ("",) * len(data.diseases)
        numbers = [(standard_mirna_name(name, parts=()),) if self._with_names else () for name in data.mirnas]
        kin = [info.kin for info in data.annotations.mirnas]
        self.same_number = share_any(numbers)
        self.relatives = share_any(list(map(operator.add, numbers, kin))) if "mirbase" in groups else self.same_number

    @cached_property
    def _words(self) -> list[tuple[str, ...]]:
        headings = (self._mesh.descriptors[own].heading if own else "" for own in self.descriptors)
        names = self._data.diseases if self._with_names else [""] * len(self.descriptors)
        return [disease_words(name) + disease_words(heading) for name, heading in zip(names, headings, strict=True)]

    @cached_property
    def is_tumour(self) -> np.ndarray:
        """(diseases,)"""
        places = (self._mesh.descriptors[own].tree_numbers if own else () for own in self.descriptors)
        in_branch = [any(number.startswith(TUMOURS) for number in own) for own in places]
        return np.array(in_branch) | [bool(_TUMOUR_WORDS & set(own)) for own in self._words]

    @cached_property
    def meaning(self) -> np.ndarray:
        """Of diseases: the mean of three likenesses, in words, in MeSH terms and by Wang's measure."""
        terms = (wang_contributions(self.descriptors, self._mesh) > 0).astype(np.float32)
        likeness = sd1(self.descriptors, self._mesh)
        np.fill_diagonal(likeness, 0)
        likeness += (cosine(membership(self._words), idf=True) + cosine(terms, idf=True)).toarray()
        return likeness / 3

    @cached_property
    def close_meaning(self) -> np.ndarray:
        return self.meaning**2


class Facts:
    """For a pooled data set, in which each miRNA and each disease has one name."""

    def __init__(self, data: Dataset, kin: Kinship) -> None:
        self.data, self.records, self.kin = data, data.records, kin
        pairs = sparse.csr_array(data.known, dtype=np.float32)
        self.mirnas, self.diseases = Side(pairs), Side(pairs.T)

    @cached_property
    def paper_shares(self) -> np.ndarray:
        """(reports,): a paper on one pair says more than a screen of fifty. A report with no PMID stands alone."""
        _, paper_of, sizes = np.unique(self.records.pmid, return_inverse=True, return_counts=True)
        return np.where(self.records.pmid > 0, 1 / sizes[paper_of], 1)

    @cached_property
    def recency(self) -> np.ndarray:
        return self.records.recency()

    def by_mirna(self, weights: np.ndarray) -> np.ndarray:
        """(reports,) -> (miRNAs, 1): the log of each one's total."""
        return np.log(np.bincount(self.records.mirna, weights, self.data.shape[0]) + 0.5)[:, None]

    def by_disease(self, weights: np.ndarray) -> np.ndarray:
        """(reports,) -> (1, diseases)."""
        return np.log(np.bincount(self.records.disease, weights, self.data.shape[1]) + 0.5)[None]

    def weighted_pairs(self, weights: np.ndarray) -> sparse.csr_array:
        """(reports,) -> (diseases, miRNAs), to stand in for the diseases' 0/1 pairs in a vote."""
        cells = self.records.disease, self.records.mirna
        return sparse.csr_array((weights.astype(np.float32), cells), self.data.shape[::-1]).log1p()

    @cached_property
    def target_papers(self) -> sparse.csr_array:
        """(miRNAs, papers), 0/1: the papers that validate a target of each."""
        targets = self.data.annotations.targets
        papers, paper_of = np.unique(targets.pmid, return_inverse=True)
        counts = sparse.csr_array((targets.pmid > 0, (targets.mirna, paper_of)), (self.data.shape[0], len(papers) + 1))
        return (counts > 0).astype(np.float32)
