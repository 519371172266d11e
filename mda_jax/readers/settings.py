"""The settings under `data`."""

from dataclasses import dataclass

from mda_jax.readers.options import TableOptions
from mda_jax.settings import setting

ANNOTATIONS = ("mesh", "ontology", "mirbase", "targets")


@dataclass(frozen=True)
class DataSettings(TableOptions):
    """The options of a table are those of `source`."""

    source: str = setting("hmdd32_full", "A public data set's name, or a file.")
    add: tuple[str, ...] = setting((), "More files or data sets to join to it.", separator=";")
    annotations: tuple[str, ...] = setting(ANNOTATIONS, "What to look names up in.", choices=ANNOTATIONS)
    mesh: str = setting("", "NLM's mtrees file, in place of the bundled MeSH.")
    mirna_similarity: str = setting("", "A file with a square matrix of similarities between miRNAs.")
    disease_similarity: str = setting("", "A file with a square matrix of similarities between diseases.")
    similarity_is_independent: bool = setting(False, "Your word that neither was computed from the associations.")
    phenotypes: str = setting("", "A table of diseases and their symptoms.")
