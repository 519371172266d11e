"""Saving any figure: as PDF or SVG with its text as text, or as PNG."""

import io
import os
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from mda_jax.errors import InputError
from mda_jax.files import FIGURE_SUFFIXES, atomic

# Names are not TeX, and journals want fonts that can be edited.
STYLE: Any = {"text.parse_math": False, "pdf.fonttype": 42, "svg.fonttype": "none", "font.size": 9}


@matplotlib.rc_context(STYLE)
def save(figure: Figure, path: str | os.PathLike[str]) -> None:
    if Path(path).suffix.lower() not in FIGURE_SUFFIXES:
        raise InputError(f"A figure's name must end in one of {', '.join(FIGURE_SUFFIXES)}, and {path} does not.")
    with atomic(Path(path)) as partial:
        figure.savefig(partial, dpi=150)


@matplotlib.rc_context(STYLE)
def png(figure: Figure) -> bytes:
    figure.savefig(content := io.BytesIO(), format="png", dpi=130)
    return content.getvalue()
