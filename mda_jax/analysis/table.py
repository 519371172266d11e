"""An answer that is a table with notes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, eq=False, repr=False)
class Answer:
    title: str
    header: Sequence[str]
    cells: Sequence[Sequence[Any]]  # None is an empty cell.
    notes: list[str]
    shown: Sequence[str]  # The columns that fit a terminal.

    @property
    def rows(self) -> list[dict[str, Any]]:
        """One flat dictionary for each, ready for `pandas.DataFrame`."""
        return [dict(zip(self.header, row, strict=True)) for row in self.cells]

    def __repr__(self) -> str:
        lines = ("  ".join(str(row[name]) for name in self.shown if row[name] is not None) for row in self.rows)
        return "\n".join([self.title, *lines, *self.notes])


def rounded(chance: float | None) -> float | None:
    """A chance as tables give it."""
    return None if chance is None or chance != chance else float(f"{chance:.3g}")


def percent(chance: float | None) -> str:
    chance = rounded(chance)  # So that it reads the same whether or not it came through a table.
    if chance is None:
        return ""
    return f"{chance:.0%}" if chance >= 0.095 else f"{chance:.1%}" if chance >= 0.001 else "<0.1%"
