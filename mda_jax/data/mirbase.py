"""miRBase and miRTarBase: from any human miRNA name to its loci, products, family, cluster and targets."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mda_jax.data.dataset import MirnaInfo, Targets
from mda_jax.data.downloads import fetch_recorded
from mda_jax.data.names import standard_mirna_name
from mda_jax.data.tables import read_table

CLUSTER_GAP = 10_000  # miRBase's own definition: loci on one strand within 10 kb.
_FILES = ("hairpins.tsv", "aliases.txt", "miFam.dat", "hsa.gff3")


class Product(NamedTuple):
    """One mature miRNA cut from one locus."""

    locus: str
    accession: str
    mature: str
    sequence: str


class Mirbase:
    def __init__(self, hairpins: Path, aliases: Path, families: Path, genome: Path) -> None:
        self._family = _read_families(families)
        self._cluster = _read_clusters(genome)
        current: dict[str, list[Product]] = defaultdict(list)
        self._members: dict[str, list[Product]] = defaultdict(list)
        for accession, locus, _, *arms in read_table(hairpins).rows[1:]:
            for mature_accession, mature, sequence in zip(arms[::3], arms[1::3], arms[2::3], strict=True):
                if not mature:
                    continue
                product = Product(locus, accession, mature, sequence)
                stem = standard_mirna_name(locus, parts=("letters",))
                for name in {accession, mature_accession, locus, mature, stem}:
                    current[name.lower()].append(product)
                self._members[standard_mirna_name(locus, parts=())].append(product)
        former: dict[str, list[Product]] = defaultdict(list)
        for line in aliases.read_text(encoding="utf-8").splitlines():
            if "\thsa-" in line:
                accession, names = line.lower().split("\t")
                for name in filter(None, names.split(";")):
                    former[name] += current.get(accession, [])
        self._products = {**former, **current}

    def resolve(self, name: str) -> MirnaInfo:
        """Locus, mature, former and gene names, accessions, and lists such as `miR-192-5p/215-5p`."""
        found: list[Product] = []
        generic = False
        for part in _listed_names(name):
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
            generic=generic,
        )

    def _arm_of_locus(self, key: str) -> list[Product]:
        """`mir-16-1-5p`, or an arm of a locus whose only product is named without one."""
        if not key.endswith(("-5p", "-3p")):
            return []
        products = self._products.get(key[:-3], [])
        return [p for p in products if p.mature.endswith(key[-3:]) or not p.mature.endswith(("-5p", "-3p"))]


def _distinct(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, values)))


def _listed_names(name: str) -> list[str]:
    first, *others = (part.strip() for part in name.split("/"))
    prefix = re.match(r"(\D*)(\d*)", first)
    assert prefix is not None
    completed = [
        prefix[1] + part if part[:1].isdigit() else prefix[0] + part if len(part) == 1 else part for part in others
    ]
    return [first, *completed]


def _read_families(path: Path) -> dict[str, str]:
    families, family = {}, ""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("ID"):
            family = line.split()[1]
        elif " hsa-" in line:
            families[line.split()[1]] = family
    return families


def _read_clusters(path: Path) -> dict[str, str]:
    """Each clustered locus's cluster, named after its first member."""
    pattern = r"^(\S+)\t\S+\tmiRNA_primary_transcript\t(\d+)\t(\d+)\t\S+\t(\S)\t.*Alias=(\w+);Name=(\S+)"
    loci = sorted(
        ((chromosome, strand), int(start), int(end), accession, name)
        for chromosome, start, end, strand, accession, name in re.findall(
            pattern, path.read_text(encoding="utf-8"), re.MULTILINE
        )
    )
    runs: list[list[tuple[str, str]]] = []
    for _, on_strand in groupby(loci, key=lambda locus: locus[0]):
        last_end = -np.inf
        for _, start, end, accession, name in on_strand:
            if start - last_end > CLUSTER_GAP:
                runs.append([])
            runs[-1].append((accession, name))
            last_end = end
    return {accession: run[0][1] for run in runs if len(run) > 1 for accession, _ in run}


_read_mirbase = lru_cache(maxsize=1)(Mirbase)


def load_mirbase(hashes: dict[str, str]) -> Mirbase:
    return _read_mirbase(*(fetch_recorded(f"mirbase/{name}", hashes) for name in _FILES))


def load_targets(mirbase: Mirbase, mirnas: Sequence[MirnaInfo], hashes: dict[str, str]) -> Targets:
    """miRTarBase's strong evidence, given to every name that makes the mature miRNA."""
    rows_of = defaultdict(list)
    for row, info in enumerate(mirnas):
        for mature in info.matures:
            rows_of[mature].append(row)
    reports = read_table(fetch_recorded("targets/mirtarbase_strong.csv", hashes)).rows[1:]
    human = [(report[1], report[3], report[8]) for report in reports if report[1].startswith("hsa-")]
    matures = {name: mirbase.resolve(name).matures for name in {name for name, _, _ in human}}
    found = sorted(
        {
            (row, gene, int(pmid) if pmid.isdigit() else 0)
            for name, gene, pmid in human
            for mature in matures[name]
            for row in rows_of[mature]
        }
    )
    return Targets(*map(np.array, zip(*found, strict=True))) if found else Targets()
