"""How to read a table, and refusals whose remedies are written the way that the caller takes them."""

import shlex
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from mda_jax.errors import InputError
from mda_jax.settings import Settings, setting


def _column(holds: str) -> str:
    return setting("", f"The column of {holds}: a header, a number from 1, or none.")


@dataclass(frozen=True)
class ColumnSettings(Settings):
    mirna: str = setting("", "The column of miRNAs: a header, or a number from 1.")
    disease: str = setting("", "The column of diseases: a header, or a number from 1.")
    pmid: str = _column("PubMed IDs")
    year: str = _column("years or dates")
    label: str = _column("yes/no labels")
    species: str = _column("species")
    causal: str = _column("causality")
    mesh: str = _column("MeSH IDs or headings")
    category: str = _column("kinds of evidence")
    sentence: str = _column("supporting sentences")
    ignore: tuple[str, ...] = setting((), "Columns that do not bear on which pairs are associations.")


@dataclass(frozen=True)
class TableOptions(Settings):
    sheet: str = setting("", "The sheet, if a workbook has several.")
    header: str = setting("auto", "Whether the first row is a header.", choices=("auto", "yes", "no"))
    columns: ColumnSettings = field(default_factory=ColumnSettings)
    keep: tuple[str, ...] = setting(
        (), "Tests that a row must pass, such as 'padj<0.05' or 'group=case'.", separator=";"
    )
    lists: str = setting("auto", "Whether a cell with ; or | holds several names.", choices=("auto", "split", "whole"))
    blanks: str = setting(
        "auto", "Skip a row with a blank name, or fill it from above.", choices=("auto", "skip", "fill")
    )
    rows: str = setting("auto", "What a matrix's rows are.", choices=("auto", "mirnas", "diseases"))
    mirna_names: str = setting("", "A file that lists the miRNAs of a bare matrix, or of numbered pairs.")
    disease_names: str = setting("", "A file that lists the diseases, likewise.")


Spelling = Callable[[str, str], str]  # From an option's key and value to what a user adds to their command.


def as_config_flag(key: str, value: str) -> str:
    return f"`--config.data.{key}={shlex.quote(value)}`"


def flag_name(key: str) -> str:
    """An option's flag on the commands that read a run: `columns.label` is `label-column`."""
    return f"{key.removeprefix('columns.')}-column" if key.startswith("columns.") else key.replace("_", "-")


def as_flag(key: str, value: str) -> str:
    return f"`--{flag_name(key)}={shlex.quote(value)}`"


def as_keyword(key: str, value: str) -> str:
    section, _, name = key.partition(".")
    return f"`{section}={ ({name: value} if name else value)!r}`"


def as_suffix(key: str, value: str) -> str:
    if key not in TableOptions.describe():  # A screen's thresholds are always flags.
        return as_flag(key, value)
    return f"`#{key}={value}` to the end of the file's name, inside quotes"


def split_suffix(name: str, defaults: Mapping[str, str] = {}) -> tuple[Path, TableOptions]:
    """A file in a list takes its options after its name: `lab.xlsx#sheet=Hits#columns.label=3`."""
    parts = name.split("#")
    given: dict[str, str] = {}
    while len(parts) > 1 and parts[-1].partition("=")[0] in (described := TableOptions.describe()):
        key, _, value = parts.pop().partition("=")
        given[key] = described[key].merged(key, [value, *([given[key]] if key in given else [])])
    return Path("#".join(parts)).expanduser(), TableOptions.from_dict({**defaults, **given})


class Remedy(NamedTuple):
    purpose: str  # As in "To ignore it".
    key: str
    value: object


class OptionError(InputError):
    """A refusal that one of the `TableOptions` would settle."""

    def __init__(self, cause: str, *remedies: Remedy) -> None:
        super().__init__(cause, *remedies)
        self.spelling: Spelling = as_config_flag

    def __str__(self) -> str:
        cause, *remedies = self.args
        return " ".join([cause, *(f"{own.purpose}, add {self.spelling(own.key, str(own.value))}." for own in remedies)])


@contextmanager
def remedies_spelled(spelling: Spelling) -> Iterator[None]:
    """The outermost caller's spelling stands, except that a file in a list takes its options after its name."""
    try:
        yield
    except OptionError as error:
        if error.spelling is not as_suffix:
            error.spelling = spelling
        raise
