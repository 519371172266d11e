"""What fusion knows of the entities without looking at any association."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import sparse

from mda_jax.data.dataset import Dataset
from mda_jax.data.names import disease_words, mirna_number, standard_mirna_name
from mda_jax.similarity.semantic import broader_within, sd1, wang_contributions
from mda_jax.similarity.sets import cosine, membership, share_any

Kernel: TypeAlias = np.ndarray | sparse.csr_array  # (voters, entities), with an empty diagonal.
_TUMOUR_WORDS = frozenset({"neoplasm", "carcinoma", "adenocarcinoma"})
_TUMOUR_BRANCH = "C04"
_SEED = slice(1, 8)
_WORD_LENGTH = 5  # Of the pieces by which sequences are compared.


class Kinship(NamedTuple):
    relatives: dict[str, sparse.csr_array]  # 0/1: close kin, whose pairs often come together.
    likeness: dict[str, Kernel]  # Graded similarities.
    traits: dict[str, np.ndarray]  # Each (entities,).
    size: int

    @property
    def kin(self) -> sparse.csr_array:
        """Symmetric 0/1: relatives of any kind."""
        related = sum(self.relatives.values(), sparse.csr_array((self.size, self.size)))
        return (related + related.T > 0).astype(np.float32)


def _supplied(**matrices: np.ndarray | None) -> dict[str, Kernel]:
    return {
        name: np.where(np.eye(len(matrix), dtype=bool), 0, np.nan_to_num(matrix))
        for name, matrix in matrices.items()
        if matrix is not None
    }


def mirna_kinship(data: Dataset, feature_groups: Collection[str]) -> Kinship:
    kin, infos = Kinship({}, {}, {}, len(data.mirnas)), data.annotations.mirnas
    if "names" in feature_groups:
        kin.relatives["stem"] = share_any([[stem] for stem in data.mirna_identity.stems])
        kin.relatives["number"] = share_any([[standard_mirna_name(name, parts=())] for name in data.mirnas])
        kin.traits["number"] = np.log1p(list(map(mirna_number, data.mirnas)))
    if "mirbase" in feature_groups:
        kin.relatives["family"] = share_any([info.families for info in infos])
        kin.relatives["cluster"] = share_any([info.clusters for info in infos])
        kin.likeness["seed"] = cosine(membership([[rna[_SEED] for rna in info.sequences] for info in infos]))
        words = [
            [rna[at : at + _WORD_LENGTH] for rna in info.sequences for at in range(len(rna) - _WORD_LENGTH + 1)]
            for info in infos
        ]
        kin.likeness["sequence"] = cosine(membership(words), idf=True) ** 2
        kin.traits["loci"] = np.log1p([len(info.loci) for info in infos])
        kin.traits["generic"] = np.array([info.generic for info in infos])
    if "supplied" in feature_groups:
        kin.likeness.update(_supplied(supplied=data.annotations.mirna_similarity))
    return kin


def disease_kinship(data: Dataset, feature_groups: Collection[str]) -> Kinship:
    kin, mesh = Kinship({}, {}, {}, len(data.diseases)), data.annotations.mesh
    ids = data.annotations.descriptors if "mesh" in feature_groups else ("",) * len(data.diseases)
    descriptors = [mesh.descriptors.get(identifier) for identifier in ids]
    words = [
        (disease_words(name) if "names" in feature_groups else ()) + (disease_words(own.heading) if own else ())
        for name, own in zip(data.diseases, descriptors, strict=True)
    ]
    in_branch = [own is not None and any(n.startswith(_TUMOUR_BRANCH) for n in own.tree_numbers) for own in descriptors]
    kin.traits["tumour"] = np.array(in_branch) | [bool(_TUMOUR_WORDS & set(own)) for own in words]
    kin.likeness["meaning"] = kin.likeness["words"] = cosine(membership(words), idf=True).toarray()
    if "mesh" in feature_groups:
        terms = (wang_contributions(ids, mesh) > 0).astype(np.float32)
        semantic = sd1(ids, mesh)
        np.fill_diagonal(semantic, 0)
        kin.likeness["terms"] = cosine(terms, idf=True).toarray()
        kin.likeness["meaning"] = (kin.likeness["words"] + kin.likeness["terms"] + semantic) / 3
        kin.likeness["close"] = semantic * semantic * semantic
        kin.relatives["broader"] = broader_within(ids, mesh, steps=2)
        kin.relatives["narrower"] = kin.relatives["broader"].T.tocsr()
        below = Counter(term for identifier in mesh.descriptors for term in mesh.ancestors(identifier))
        kin.traits["ancestors"] = np.log1p(terms.sum(axis=1))
        kin.traits["descendants"] = np.log1p([below[identifier] for identifier in ids])
        kin.traits["entry terms"] = np.log1p([len(own.entry_terms) if own else 0 for own in descriptors])
    if "supplied" in feature_groups:
        given = data.annotations
        kin.likeness.update(_supplied(supplied=given.disease_similarity, phenotypes=given.phenotype_similarity))
    return kin
