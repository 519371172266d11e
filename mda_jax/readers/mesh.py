"""MeSH: the bundled copy, or NLM's own file."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path

from mda_jax.data.mesh import Descriptor, Mesh
from mda_jax.errors import InputError
from mda_jax.readers.tables import read_text, resource_rows

_DISEASE_BRANCHES = ("C", "F03")


@cache
def bundled_mesh() -> Mesh:
    """MeSH 2024, branches C and F03 (U.S. National Library of Medicine)."""
    return Mesh(
        Descriptor(identifier, heading, tuple(filter(None, terms.split("|"))), tuple(numbers.split("|")))
        for identifier, heading, terms, numbers in resource_rows("mesh2024_diseases.tsv")
    )


def read_mtrees(path: Path) -> Mesh:
    """NLM's `heading;tree number` file. It has no IDs or entry terms, so the bundled ones carry over."""
    numbers = defaultdict(list)
    for row, line in enumerate(read_text(path).splitlines(), start=1):
        heading, _, number = line.strip().rpartition(";")
        if line.strip() and not (heading and re.fullmatch(r"[A-Z]\d\d(\.\d+)*", number)):
            raise InputError(f"{path}, row {row}: expected 'heading;tree number', as in NLM's mtrees file.")
        if number.startswith(_DISEASE_BRANCHES):
            numbers[heading].append(number)
    if not numbers:
        raise InputError(f"{path} has no disease (branch C or F03). Give NLM's whole mtrees file.")
    bundled = bundled_mesh()
    by_heading = {descriptor.heading: descriptor for descriptor in bundled.descriptors.values()}
    unclaimed = {d.id: d for heading, d in by_heading.items() if heading not in numbers}
    descriptors = []
    for heading, places in numbers.items():
        old = by_heading.get(heading) or unclaimed.pop(bundled.resolve(heading), None)
        identifier, terms = (old.id, (old.heading, *old.entry_terms)) if old else (places[0], ())
        descriptors.append(Descriptor(identifier, heading, terms, tuple(places)))
    return Mesh(descriptors)
