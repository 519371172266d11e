"""A titled table of text, for the terminal and the page alike."""

from collections.abc import Sequence
from typing import NamedTuple


class TextTable(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str = ""

    def __str__(self) -> str:
        widths = [max(map(len, column)) for column in zip(self.header, *self.rows, strict=True)]
        lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in (self.header, *self.rows))
        return "\n".join([self.title, *lines, *filter(None, [self.caption]), ""])
