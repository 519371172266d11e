"""The files of miRBase and miRTarBase."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from pathlib import Path

import numpy as np

from mda_jax.data.mirbase import Mirbase, MirnaInfo, Product
from mda_jax.data.names import MIRGENEDB_ID
from mda_jax.data.records import Targets
from mda_jax.readers.downloads import fetch_recorded
from mda_jax.readers.tables import read_table

CLUSTER_GAP = 10_000  # miRBase's own definition: loci on one strand within 10 kb.
# Each has pairs that the other lacks.
TARGET_FILES = ("targets/mirtarbase_strong.csv", "targets/mirtarbase_strong_2024.csv")
_PLAUSIBLE_PMID = r"[1-3]\d{7}"  # A few are nonsense, and a small one would pass for an early paper.
_FILES = ("hairpins.tsv", "aliases.txt", "miFam.dat", "hsa.gff3")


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


def _read_products(path: Path) -> list[Product]:
    return [
        Product(locus, accession, mature, sequence, mature_accession)
        for accession, locus, _, *arms in read_table(path).rows[1:]
        for mature_accession, mature, sequence in zip(arms[::3], arms[1::3], arms[2::3], strict=True)
        if mature
    ]


def _read_former_names(path: Path) -> dict[str, list[str]]:
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines() if "\thsa-" in line)
    return {accession: list(filter(None, names.split(";"))) for accession, names in rows}


@lru_cache(maxsize=1)
def _read_mirbase(hairpins: Path, aliases: Path, families: Path, genome: Path) -> Mirbase:
    return Mirbase(
        _read_products(hairpins), _read_former_names(aliases), _read_families(families), _read_clusters(genome)
    )


def load_mirbase(hashes: dict[str, str]) -> Mirbase:
    return _read_mirbase(*(fetch_recorded(f"mirbase/{name}", hashes) for name in _FILES))


def mirgenedb_loci(hashes: dict[str, str]) -> dict[str, str]:
    """miRBase's locus for each gene that MirGeneDB accepts, by its ID with or without a variant."""
    rows = read_table(fetch_recorded("mirbase/mirgenedb.csv", hashes)).rows[1:]
    return {gene: locus for listed, locus, *_ in rows for gene in (listed, re.sub(r"-v\d$", "", listed))}


def resolve_mirnas(names: Sequence[str], hashes: dict[str, str]) -> tuple[MirnaInfo, ...]:
    """What miRBase says of each name."""
    mirbase, matches = load_mirbase(hashes), list(map(MIRGENEDB_ID.fullmatch, names))
    loci = mirgenedb_loci(hashes) if any(matches) else {}

    def in_mirbase(name: str, match: re.Match[str] | None) -> str:
        if match is None or match["gene"] not in loci:
            return name
        return loci[match["gene"]] + (f"-{match['arm']}" if match["arm"] else "")

    return tuple(map(mirbase.resolve, map(in_mirbase, names, matches)))


def load_targets(files: Sequence[Path], mirnas: Sequence[MirnaInfo], hashes: dict[str, str]) -> Targets:
    """miRTarBase's strong evidence, given to every name that makes the mature miRNA."""
    mirbase, rows_of = load_mirbase(hashes), defaultdict(list)
    for row, info in enumerate(mirnas):
        for mature in info.matures:
            rows_of[mature].append(row)
    reports = [row for file in files for row in read_table(file).rows[1:]]
    human = [(report[1], report[3], report[8]) for report in reports if report[1].startswith("hsa-")]
    matures = {name: mirbase.resolve(name).matures for name in {name for name, _, _ in human}}
    found = sorted(
        {
            (row, gene, int(pmid) if re.fullmatch(_PLAUSIBLE_PMID, pmid) else 0)
            for name, gene, pmid in human
            for mature in matures[name]
            for row in rows_of[mature]
        }
    )
    return Targets(*map(np.array, zip(*found, strict=True))) if found else Targets()
