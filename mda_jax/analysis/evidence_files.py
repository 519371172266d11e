"""Evidence from the public databases and from a user's own tables."""

from collections.abc import Sequence
from pathlib import Path

from mda_jax.analysis.evidence import Evidence, match_pairs
from mda_jax.data.dataset import Associations, Dataset
from mda_jax.data.mirbase import MirnaInfo, any_in_mirbase
from mda_jax.data.names import is_human_mirna
from mda_jax.errors import DownloadError, InputError, MissingFileError
from mda_jax.readers.downloads import DATA_FOLDER_VARIABLE, fetch_recorded
from mda_jax.readers.files import read_file
from mda_jax.readers.mirbase import resolve_mirnas
from mda_jax.readers.options import TableOptions

# Each one's file, and whether it lists published findings; dbDEMC lists screens.
DATABASES = {
    "dbDEMC": ("dbdemc.txt", False),
    "miRCancer": ("mircancer.txt", True),
    "miR2Disease": ("mir2disease.txt", True),
}


def _rows(found: Associations, data: Dataset, notes: list[str]) -> list[list[int]]:
    """A miRNA counts under any spelling, locus or arm."""
    infos: Sequence[MirnaInfo] = [MirnaInfo()] * len(found.mirnas)
    if any_in_mirbase(data.annotations.mirnas):
        try:
            infos = resolve_mirnas(found.mirnas, {})
        except MissingFileError:
            notes.append("miRBase is missing, so its miRNAs were matched by spelling alone.")
    return list(map(data.mirna_identity.rows_named, found.mirnas, infos))


def read_own_evidence(path: Path, options: TableOptions, data: Dataset, disease: str = "") -> Evidence:
    """Any table of pairs. One with no column of diseases is about `disease`."""
    found = read_file(path, options, disease)
    notes = found.account.in_words(path.name)
    rows = _rows(found, data, notes)
    listed, hierarchy = match_pairs(found, rows, data)
    strays = {
        "miRNAs are not in the data": [name for name, own in zip(found.mirnas, rows, strict=True) if not own],
        "diseases are unknown or ambiguous": [
            name
            for name in found.diseases
            if len(data.disease_identity.keys_of(name)) != 1 and not hierarchy.parents(hierarchy.key(name))
        ],
    }
    notes += [f"{len(names):,} of its {what}, such as {names[0]}." for what, names in strays.items() if names]
    return Evidence.placed(path.name, listed, hierarchy, notes=[" ".join(notes)])


def public_evidence(data: Dataset, wanted: Sequence[str]) -> tuple[list[Evidence], list[str]]:
    """The databases, for data on human miRNAs; and a caveat for those that were not consulted."""
    if not any(map(is_human_mirna, data.mirnas)):
        return [], []
    sources = []
    for name in wanted:
        file, is_literature = DATABASES[name]
        try:
            found = read_file(fetch_recorded(f"evidence/{file}", data.account.hashes), TableOptions(lists="whole"))
        except MissingFileError:
            continue
        except DownloadError as error:
            raise InputError(f"{error} To go on without the databases, add `--config.predict.databases=''`.") from None
        sources.append(
            Evidence.placed(name, *match_pairs(found, _rows(found, data, []), data), is_literature=is_literature)
        )
    absent = [name for name in DATABASES if name not in [source.name for source in sources]]
    why = f"not in {DATA_FOLDER_VARIABLE}" if set(absent) & set(wanted) else "switched off"
    effect = ", so a pair that is listed there may be called new" if any(DATABASES[name][1] for name in absent) else ""
    return sources, [f"Not consulted ({why}): {', '.join(absent)}{effect}."] if absent else []
