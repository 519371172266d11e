"""From named pairs to a data set, with all that is known of its names."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from mda_jax.data.dataset import Annotations, Associations, Dataset
from mda_jax.data.hierarchy import Hierarchy, wording
from mda_jax.data.mirbase import MirnaInfo
from mda_jax.data.names import looks_like_mirna, name_key
from mda_jax.data.records import Targets
from mda_jax.errors import DownloadError, MissingFileError
from mda_jax.files import sha256
from mda_jax.readers.downloads import fetch_recorded
from mda_jax.readers.files import listed_names
from mda_jax.readers.hierarchy import bundled_hierarchy, with_bundled_names, with_ontology
from mda_jax.readers.matrices import read_similarity
from mda_jax.readers.mesh import read_mtrees
from mda_jax.readers.mirbase import TARGET_FILES, load_targets, resolve_mirnas
from mda_jax.readers.options import OptionError, Remedy
from mda_jax.readers.phenotypes import phenotype_similarity
from mda_jax.readers.settings import DataSettings

_FILE_SETTINGS = ("mirna_names", "disease_names", "mirna_similarity", "disease_similarity", "phenotypes", "mesh")
_WITHOUT = {
    "ontology": "The Disease Ontology is missing, so some narrower forms of a disease are not recognised.",
    "mirbase": "miRBase is missing, so miRNAs are matched by spelling alone, and some names may not be orderable.",
    "targets": "A file of miRTarBase is missing, so fewer target genes are known.",
}


def annotate(found: Associations, settings: DataSettings, given: Associations | None = None) -> Dataset:
    """`given` is a source that brings its own annotations, as the simulation does."""
    files = {key: Path(name).expanduser() for key in _FILE_SETTINGS if (name := getattr(settings, key))}
    caveats, hashes, wanted = list(found.caveats), found.account.hashes, settings.annotations

    @contextmanager
    def optional(name: str) -> Iterator[None]:
        """A data folder may lack an annotation. A download that fails is an error."""
        try:
            yield
        except MissingFileError as error:
            caveats.append(_WITHOUT[name])
            found.account.notes.append(f"Going on without an optional annotation. {error}")
        except DownloadError as error:
            bundled = "mesh" if "mesh" in wanted else ""
            raise OptionError(
                str(error), Remedy("To go on with no downloaded annotation", "annotations", bundled)
            ) from None

    own = given.annotations if given else None
    hierarchy = own.hierarchy if own else bundled_hierarchy()
    if "mesh" in files:
        hierarchy = with_bundled_names(read_mtrees(files["mesh"]))
    keys, descriptors = tuple(map(wording, found.diseases)), ("",) * len(found.diseases)
    if "mesh" in wanted:
        if "ontology" in wanted and not own and any(map(bundled_hierarchy().keys_of, found.diseases)):
            with optional("ontology"):
                hierarchy = with_ontology(hierarchy, found.diseases, hashes)
        keys, hierarchy = hierarchy.place(found.diseases, found.mesh_hints)
        descriptors = tuple(map(hierarchy.nearest_descriptor, keys))
        _note_conflicts(found, keys, hierarchy)

    infos, targets = (MirnaInfo(),) * len(found.mirnas), Targets()
    if "mirbase" in wanted and given and own:
        by_name = dict(zip(map(name_key, given.mirnas), own.mirnas, strict=True))
        infos = tuple(by_name.get(name_key(name), MirnaInfo()) for name in found.mirnas)
    elif "mirbase" in wanted and any(map(looks_like_mirna, found.mirnas)):
        with optional("mirbase"):
            infos = resolve_mirnas(found.mirnas, hashes)
            target_files = []
            for name in TARGET_FILES if "targets" in wanted else ():
                with optional("targets"):
                    target_files.append(fetch_recorded(name, hashes))
            targets = load_targets(target_files, infos, hashes)
    elif any(map(looks_like_mirna, found.mirnas)):
        caveats.append(_WITHOUT["mirbase"])

    def similarity(side: str, names: Sequence[str]) -> np.ndarray | None:
        path = files.get(f"{side}_similarity")
        return read_similarity(path, names, listed_names(getattr(settings, f"{side}_names"))) if path else None

    annotations = Annotations(
        infos,
        keys,
        descriptors,
        hierarchy,
        targets,
        similarity("mirna", found.mirnas),
        similarity("disease", found.diseases),
        phenotype_similarity(files["phenotypes"], keys, hierarchy) if "phenotypes" in files else None,
        settings.similarity_is_independent,
    )
    hashes.update({f"data.{key}": sha256(path) for key, path in files.items()})
    return Dataset(
        found.sources,
        found.mirnas,
        found.diseases,
        found.records,
        annotations,
        found.account,
        tuple(dict.fromkeys(caveats)),
    )


def _note_conflicts(found: Associations, keys: Sequence[str], hierarchy: Hierarchy) -> None:
    hinted = zip(found.diseases, keys, found.mesh_hints, strict=False)
    overruled = [
        name
        for name, key, hint in hinted
        if hint and (meant := hierarchy.keys_of(hint)) and meant[0] not in {key, *hierarchy.ancestors(key)}
    ]
    if overruled:
        found.account.notes.append(
            f"For {len(overruled)} diseases, such as {overruled[0]}, name and MeSH column disagree; the name won."
        )
