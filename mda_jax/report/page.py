"""`report.html`: one file that needs no network."""

import base64
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader

from mda_jax.analysis.shortlist import Ranker
from mda_jax.files import write_bytes
from mda_jax.report.page_tables import page_tables
from mda_jax.report.text import TextTable


def _write(path: Path, template: str, **content: Any) -> None:
    environment = Environment(loader=PackageLoader("mda_jax.report"), autoescape=True)
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    write_bytes(path, environment.get_template(template).render(**content).encode())


def write_results_page(
    path: Path,
    title: str,
    protocol: Sequence[str],
    tables: Sequence[TextTable],
    plots: Mapping[str, bytes],
    **opening: Any,
) -> None:
    """`plots` are PNGs by their captions. An evaluation opens with a `verdict`, `standings` and `views`."""
    warning = next((table.caption for table in tables if table.caption), "")
    _write(path, "results.html", title=title, warning=warning, protocol=protocol, tables=tables, plots=plots, **opening)


def write_prediction_page(path: Path, ranker: Ranker) -> None:
    _write(
        path, "prediction.html", title="miRNAs worth testing", release=ranker.data.coverage, blobs=page_tables(ranker)
    )
