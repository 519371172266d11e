"""miRBase: from any human miRNA name to its loci, products, family and cluster."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from mda_jax.data.names import listed_mirnas, mirna_stem, standard_mirna_name


class MirnaInfo(NamedTuple):
    """What miRBase says of one name, which may stand for several loci."""

    loci: tuple[str, ...] = ()
    accessions: tuple[str, ...] = ()
    matures: tuple[str, ...] = ()
    sequences: tuple[str, ...] = ()
    families: tuple[str, ...] = ()
    clusters: tuple[str, ...] = ()
    generic: bool = False  # A name such as let-7 or miR-34b/c, which does not say which member is meant.

    @property
    def kin(self) -> tuple[str, ...]:
        """Its families and clusters. A cluster goes by the name of its first locus, which may also be a family's."""
        return *self.families, *(f"cluster {own}" for own in self.clusters)


def any_in_mirbase(infos: Iterable[MirnaInfo]) -> bool:
    """If none is, miRBase was not consulted or the names are of something else."""
    return any(info.accessions for info in infos)


class Product(NamedTuple):
    """One mature miRNA cut from one locus."""

    locus: str
    accession: str
    mature: str
    sequence: str
    mature_accession: str


class Mirbase:
    def __init__(
        self,
        products: Iterable[Product],
        former_names: Mapping[str, Sequence[str]],
        families: Mapping[str, str],
        clusters: Mapping[str, str],
    ) -> None:
        """The three mappings are by accession."""
        self._family, self._cluster = families, clusters
        current: dict[str, list[Product]] = defaultdict(list)
        self._members: dict[str, list[Product]] = defaultdict(list)
        for product in products:
            names = product.accession, product.mature_accession, product.locus, product.mature
            for name in {*names, mirna_stem(product.locus)}:
                current[name.lower()].append(product)
            self._members[standard_mirna_name(product.locus, parts=())].append(product)
        former: dict[str, list[Product]] = defaultdict(list)
        for accession, aliases in former_names.items():
            for name in aliases:
                former[name.lower()] += current.get(accession.lower(), [])
        self._products = {**former, **current}

    @property
    def names(self) -> list[str]:
        """Every current and former name and accession, in lower case."""
        return [name for name, products in self._products.items() if products]

    def resolve(self, name: str) -> MirnaInfo:
        """Locus, mature, former and gene names, accessions, and lists such as `miR-192-5p/215-5p`."""
        found: list[Product] = []
        generic = False
        for part in (parts := listed_mirnas(name)):
            key = standard_mirna_name(part)
            exact = self._products.get(key) or self._arm_of_locus(key)
            generic |= not exact and key in self._members
            found += exact or self._members.get(key, [])
        sequences = {product.mature: product.sequence for product in found}
        accessions = _distinct(product.accession for product in found)
        return MirnaInfo(
            loci=_distinct(product.locus for product in found),
            accessions=accessions,
            matures=tuple(sequences),
            sequences=tuple(sequences.values()),
            families=_distinct(self._family.get(accession, "") for accession in accessions),
            clusters=_distinct(self._cluster.get(accession, "") for accession in accessions),
            generic=generic or len(set(map(mirna_stem, parts))) > 1,
        )

    def _arm_of_locus(self, key: str) -> list[Product]:
        """`mir-16-1-5p`, or an arm of a locus whose only product is named without one."""
        if not key.endswith(("-5p", "-3p")):
            return []
        products = self._products.get(key[:-3], [])
        return [p for p in products if p.mature.endswith(key[-3:]) or not p.mature.endswith(("-5p", "-3p"))]


def _distinct(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, values)))
