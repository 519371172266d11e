"""GMT files: named sets of genes or of miRNAs."""

from collections import defaultdict
from pathlib import Path

from mda_jax.errors import InputError
from mda_jax.readers.tables import read_text


def read_gmt(path: Path) -> dict[str, list[str]]:
    sets: dict[str, list[str]] = defaultdict(list)
    for number, line in enumerate(read_text(path).splitlines(), start=1):
        name, *cells = (cell.strip() for cell in line.split("\t"))
        if line.strip() and len(cells) < 2:
            raise InputError(
                f"{path}, row {number}: a GMT row is a name, a description and members, separated by tabs."
            )
        sets[name] += filter(None, cells[1:])
    return sets
