"""Results on standard output; progress and notes on standard error."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from mda_jax.cli.streams import note
from mda_jax.report.text import TextTable

_PIPED_WIDTH = 170
_MOST_WRAPPED_ROWS = 300  # Wrapping takes about a millisecond a row.


def print_tables(tables: Iterable[TextTable]) -> None:
    """Every cell is passed as plain text, so that brackets in a name are not read as markup."""
    console = Console(width=None if sys.stdout.isatty() else _PIPED_WIDTH)
    for title, header, rows, caption in tables:
        if len(rows) > _MOST_WRAPPED_ROWS:
            print(TextTable(title, header, rows, caption))
            continue
        table = Table(box=box.SIMPLE_HEAD, show_header=any(header), show_edge=False, collapse_padding=True)
        for name in header:
            table.add_column(Text(name), overflow="fold")
        for row in rows:
            table.add_row(*map(Text, row))
        with console.capture() as captured:  # rich itself would exit on a closed pipe.
            console.print(Text(title, "bold"), table, *([Text(caption)] if caption else []), "", sep="\n")
        sys.stdout.write(captured.get())


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


@contextmanager
def library_notes() -> Iterator[None]:
    """Show what the library logs."""
    logger, handler = logging.getLogger("mda_jax"), _Notes()
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    logger.propagate = False
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.propagate = True


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    """Show the library's notes and a bar; without a terminal, a line for each tenth."""
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn, TimeElapsedColumn

    columns = SpinnerColumn(), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    bar = Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())
    task = bar.add_task("", total=None)

    def advance(done: int, total: int) -> None:
        if bar.disable and 10 * done // max(1, total) > 10 * bar.tasks[0].completed // max(1, total):
            note(f"{done}/{total} done after {bar.tasks[0].elapsed:.0f} s")
        bar.update(task, completed=done, total=total)

    with library_notes(), bar:
        yield advance
