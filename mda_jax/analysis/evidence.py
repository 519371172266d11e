"""Outside databases of miRNA-disease links. They support candidates and never enter a model."""

import logging
from pathlib import Path
from typing import NamedTuple

from mda_jax.data.dataset import Dataset
from mda_jax.data.identity import disease_key
from mda_jax.data.mirbase import MirnaInfo
from mda_jax.data.names import disease_words
from mda_jax.errors import InputError, MissingFileError
from mda_jax.readers.downloads import fetch_recorded
from mda_jax.readers.mirbase import load_mirbase
from mda_jax.readers.pairs import find_descriptors, read_pairs
from mda_jax.readers.tables import read_table

_PUBLIC = {"dbDEMC": "dbdemc.txt", "miRCancer": "mircancer.txt", "miR2Disease": "mir2disease.txt"}
_log = logging.getLogger(__name__)


class Evidence(NamedTuple):
    name: str
    # The data's miRNAs that the source lists, by disease key. A disease that is absent is not covered.
    supported: dict[str, list[int]]


def read_evidence(name: str, path: Path, data: Dataset) -> Evidence:
    """Any table of pairs. A miRNA counts under any spelling, locus or arm; a disease under any synonym."""
    found = read_pairs(read_table(path), {"pmid": "none", "year": "none"})
    infos = [MirnaInfo()] * len(found.mirnas)
    if any(info.accessions for info in data.annotations.mirnas):
        try:
            infos = list(map(load_mirbase({}).resolve, found.mirnas))
        except MissingFileError as error:
            _log.warning("Matching the miRNAs of %s by name alone. %s", name, error)
    rows = [data.mirna_identity.rows_named(mirna, info) for mirna, info in zip(found.mirnas, infos, strict=True)]
    if not any(rows):
        raise InputError(f"{path} has none of the data's miRNAs, such as {data.mirnas[0]!r}.")
    own = zip(data.diseases, data.annotations.descriptors, strict=True)
    known_as = {disease_words(disease): descriptor for disease, descriptor in own}
    keys = [
        disease_key(disease, known_as.get(disease_words(disease), descriptor))
        for disease, descriptor in zip(found.diseases, find_descriptors(found, data.annotations.mesh), strict=True)
    ]
    supported: dict[str, set[int]] = {key: set() for key in keys}
    for mirna, disease in zip(found.records.mirna.tolist(), found.records.disease.tolist(), strict=True):
        supported[keys[disease]].update(rows[mirna])
    return Evidence(name, {key: sorted(listed) for key, listed in supported.items()})


def read_own_evidence(path: str, data: Dataset) -> Evidence:
    file = Path(path).expanduser()
    return read_evidence(file.name, file, data)


def public_evidence(data: Dataset) -> list[Evidence]:
    """dbDEMC, miRCancer and miR2Disease, for data on human miRNAs; those that can be had."""
    sources = []
    for name, file in _PUBLIC.items() if any(info.accessions for info in data.annotations.mirnas) else ():
        try:
            sources.append(read_evidence(name, fetch_recorded(f"evidence/{file}", data.account.hashes), data))
        except InputError as error:
            _log.warning("Going on without %s. %s", name, error)
    return sources
