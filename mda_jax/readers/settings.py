"""The settings under `data`."""

from dataclasses import dataclass, field

from mda_jax.settings import Settings, setting

ANNOTATIONS = ("mesh", "mirbase", "targets")


def _column(holds: str) -> str:
    return setting("", f"The column of {holds}: a header, a number from 1, or none.")


@dataclass(frozen=True)
class ColumnSettings(Settings):
    mirna: str = _column("miRNAs")
    disease: str = _column("diseases")
    pmid: str = _column("PubMed IDs")
    year: str = _column("years")
    label: str = _column("0/1 labels")
    causal: str = _column("causality")
    mesh: str = _column("MeSH IDs or headings")


@dataclass(frozen=True)
class DataSettings(Settings):
    source: str = setting("hmdd32_full", "A public data set's name, or a file.")
    sheet: str = setting("", "The sheet, if a workbook has several.")
    columns: ColumnSettings = field(default_factory=ColumnSettings)
    rows: str = setting("auto", "What a matrix's rows are.", choices=("auto", "mirnas", "diseases"))
    mirna_names: str = setting("", "A file that lists the miRNAs of a bare matrix.")
    disease_names: str = setting("", "A file that lists the diseases of a bare matrix.")
    annotations: tuple[str, ...] = setting(ANNOTATIONS, "What to look names up in.", choices=ANNOTATIONS)
    mesh: str = setting("", "NLM's mtrees file, in place of the bundled MeSH.")
    mirna_similarity: str = setting("", "A file with a square matrix of similarities between miRNAs.")
    disease_similarity: str = setting("", "A file with a square matrix of similarities between diseases.")
    phenotypes: str = setting("", "A table of diseases and their symptoms.")
