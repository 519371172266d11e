"""A table's columns: what their headers say, and what their cells hold."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from mda_jax.data.dataset import MAX_SIDE
from mda_jax.data.names import looks_like_mirna
from mda_jax.readers.cells import MISSING
from mda_jax.readers.hierarchy import bundled_hierarchy
from mda_jax.readers.tables import Table

_MIRNA = r"(mature|pre)?(mir|mirna|microrna|mirbase)s?"
_ENTITY = r"((nc|lnc|circ|pi)?rna|lnc|circ|drug|compound|gene|microbe|entity)s?"
# For each role its usual headers, letters and digits only, the surest first.
HEADERS = {
    "mirna": (rf"{_MIRNA}(name)?", rf"{_MIRNA}(symbol|id|accession)", rf"{_ENTITY}(name|symbol)?", rf"{_ENTITY}id"),
    "disease": (
        r"diseases?(name|term)?",
        r"(cancer|illness|disorder|diagnosis|phenotype|condition)s?(name|type)?",
        r"diseaseid",
    ),
    "pmid": (r"(references?)?(pmid|pubmed|pubmedid)s?",),
    "year": (r"(pub|publication)?years?",),
    "label": (r"label|association|interaction|(is)?(associated|known|validated|confirmed|verified|significant)",),
    "species": (r"(species|organism|taxon|tax)(name|id)?",),
    "causal": (r"causal(ity)?",),
    "mesh": (r"(disease)?mesh(id|ui)", r"(disease)?mesh(name|heading|term)?"),
    "category": (
        r"(evidence)?(category|code)|evidencetype",
        r"direction|regulation|(expression)?(pattern|profile)|expression",
    ),
    "sentence": (r"description|sentences?",),
}
_LONGEST_NAME = 200


def letters(header: str) -> str:
    return re.sub(r"[\W_]", "", header.casefold())


def names_a_column(cell: str, roles: tuple[str, ...], also: str = "(?!)") -> bool:
    """Whether a cell is a usual header for one of `roles`, or matches the pattern `also`."""
    patterns = [also, *(pattern for role in roles for pattern in HEADERS[role])]
    return any(re.fullmatch(pattern, letters(cell)) for pattern in patterns)


def holds_mirna(cell: str) -> bool:
    """Whether a cell is a miRNA, or a list that starts with one."""
    return len(cell) < _LONGEST_NAME * 10 and any(map(looks_like_mirna, {cell, re.split(r"[;,|\s]", cell)[0]}))


def holds_disease(cell: str) -> bool:
    starts = {cell, re.split(r"[;|\n]", cell)[0], re.split(r"[;|\n,]", cell)[0]}
    return any(len(own) < _LONGEST_NAME and bundled_hierarchy().keys_of(own) for own in starts)


@dataclass(frozen=True, eq=False)
class Column:
    number: int  # From 1.
    header: str
    cells: Sequence[str]

    def __str__(self) -> str:
        return f"column {self.number}" + (f" ({self.header})" if self.header else "")

    @cached_property
    def values(self) -> Counter[str]:
        """How often each value that is not missing occurs."""
        return Counter({cell: count for cell, count in Counter(self.cells).items() if cell.lower() not in MISSING})

    def all(self, parse: Callable[[str], object]) -> bool:
        """Whether it has values, and a parser of `cells.py` can read every one."""
        return bool(self.values) and all(parse(value.lower()) is not None for value in self.values)

    def share(self, test: Callable[[str], object]) -> float:
        """The share of its values that pass. A column of names has no more distinct ones than are looked at."""
        passed = sum(count for value, count in self.values.most_common(2 * MAX_SIDE) if test(value))
        return passed / max(1, self.values.total())

    @cached_property
    def mirna_share(self) -> float:
        return self.share(holds_mirna)

    @cached_property
    def disease_share(self) -> float:
        return self.share(lambda value: not value[:1].isdigit() and holds_disease(value))

    def is_called(self, pattern: str) -> bool:
        return bool(re.fullmatch(pattern, letters(self.header)))


def split_columns(body: Table, header: Sequence[str]) -> list[Column]:
    """Short rows are filled up with empty cells."""
    width = max(len(header), max(map(len, body.rows), default=0))
    headers = [*header, *[""] * (width - len(header))]
    return [Column(at + 1, headers[at], [row[at] if at < len(row) else "" for row in body.rows]) for at in range(width)]
