"""What the commands that read a prediction share: their flags, opening the run, and delivering a table."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from absl import flags

from mda_jax.analysis.prediction import Prediction, load_run
from mda_jax.analysis.table import Answer, percent
from mda_jax.cli.console import library_notes, print_tables
from mda_jax.cli.flags import given_settings
from mda_jax.cli.streams import note
from mda_jax.errors import InputError
from mda_jax.readers.options import TableOptions, flag_name
from mda_jax.readers.screens import Thresholds
from mda_jax.report.spreadsheets import Sheet, print_tsv, write_tsv, write_xlsx
from mda_jax.report.text import TextTable

FORMATS = ("table", "tsv", "xlsx")
DISEASE_HELP = "An everyday name, an abbreviation, a MeSH heading or a MeSH ID."
TABLE_OPTIONS = TableOptions.describe()
SCREEN_OPTIONS = Thresholds.describe() | {
    key: own for key, own in TABLE_OPTIONS.items() if key in ("sheet", "header", "keep") or key.startswith("columns.")
}


def query_flags(formats: Sequence[str] = FORMATS) -> flags.FlagValues:
    values = flags.FlagValues()
    flags.DEFINE_string("run", "", "A run of --config=predict; by default HMDD's, trained once.", flag_values=values)
    flags.DEFINE_enum("format", None, formats, "By default a table, or what --output ends in.", flag_values=values)
    flags.DEFINE_string("output", "", "A new file to write, instead of standard output.", flag_values=values)
    return values


def require(values: flags.FlagValues, *names: str) -> None:
    """One of these flags. It is checked before a run is opened, or trained."""
    if not any(values[name].value.strip() for name in names):
        raise InputError(f"Add {' or '.join(f'--{name}=...' for name in names)}. See --help.")


def screen_options(values: flags.FlagValues) -> tuple[TableOptions, Thresholds]:
    given = given_settings(values, SCREEN_OPTIONS, flag_name)
    thresholds = Thresholds.taken_from(given)
    return TableOptions.from_dict(given), thresholds


def new_file(name: str, suffixes: Sequence[str] = ()) -> Path:
    path = Path(name).expanduser()
    if suffixes and path.suffix.lower() not in suffixes:
        raise InputError(f"{path} must end in one of {', '.join(suffixes)}.")
    if path.exists() or not path.parent.is_dir():
        raise InputError(
            f"{path} exists already. Choose another name." if path.exists() else f"There is no folder {path.parent}."
        )
    return path


def open_prediction(values: flags.FlagValues) -> Prediction:
    """Check the flags of the output, then read the run."""
    if values.output:
        suffix, formats = new_file(values.output).suffix.lower()[1:], values["format"].parser.enum_values[1:]
        allowed = (None, suffix) if suffix in formats else formats
        if values.format not in allowed:
            raise InputError(f"--output must end in one of {', '.join(formats)}, and agree with --format.")
        values.format = values.format or suffix
    elif values.format not in (None, "table", "tsv", "txt"):
        raise InputError(f"--format={values.format} needs a file: add --output=answer.{values.format}.")
    if values.run:
        return load_run(values.run)
    from mda_jax.tasks.default_run import default_run

    with library_notes():
        return default_run()


def deliver(values: flags.FlagValues, sheet: Sheet, table: TextTable, notes: Sequence[str]) -> None:
    if values.format == "xlsx":
        write_xlsx(new_file(values.output), {"Results": sheet, "Notes": ([table.title], [[line] for line in notes])})
    elif values.format == "tsv" and values.output:
        write_tsv(new_file(values.output), *sheet)
    elif values.format == "tsv":
        print_tsv(sys.stdout, *sheet)
    else:
        print_tables([table])
    conclude(values, notes)


def conclude(values: flags.FlagValues, notes: Sequence[str]) -> None:
    sys.stdout.flush()
    note("\n".join([*notes, *([f"Saved {values.output}"] if values.output else [])]))


def deliver_answer(values: flags.FlagValues, answer: Answer, notes: Sequence[str] = ()) -> None:
    def text(name: str, value: Any) -> str:
        return percent(value) if name == "chance" else "" if value is None else str(value)

    rows = [[text(name, row[name]) for name in answer.shown] for row in answer.rows]
    deliver(values, (answer.header, answer.cells), TextTable(answer.title, answer.shown, rows), [*notes, *answer.notes])
