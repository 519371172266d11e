"""`report.html`: one file that needs no network."""

import base64
import gzip
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader

from mda_jax.analysis.answers import EARLIER_WORDS, PMIDS_SHOWN, general_notes
from mda_jax.analysis.shortlist import ORDERS, Candidate, Ranker
from mda_jax.files import write_bytes
from mda_jax.report.text import TextTable

_MOST_CANDIDATES = 120_000  # In all; it keeps the page under 10 MB.
_MOST_FOR_A_DISEASE = 50


def _write(path: Path, template: str, **content: Any) -> None:
    environment = Environment(loader=PackageLoader("mda_jax.report"), autoescape=True)
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    write_bytes(path, environment.get_template(template).render(**content).encode())


def write_results_page(
    path: Path, title: str, protocol: Sequence[str], tables: Sequence[TextTable], plots: Mapping[str, bytes]
) -> None:
    """`plots` are PNGs by their captions."""
    warning = next((table.caption for table in tables if table.caption), "")
    _write(path, "results.html", title=title, warning=warning, protocol=protocol, tables=tables, plots=plots)


def write_prediction_page(path: Path, ranker: Ranker) -> None:
    packed = gzip.compress(json.dumps(_page_data(ranker), separators=(",", ":")).encode(), 5, mtime=0)
    _write(path, "prediction.html", title="miRNAs worth testing", release=ranker.data.release, packed=packed)


def _page_data(ranker: Ranker) -> dict[str, Any]:
    data, prediction, mesh = ranker.data, ranker.prediction, ranker.data.annotations.mesh
    top = min(_MOST_FOR_A_DISEASE, max(5, _MOST_CANDIDATES // len(ORDERS) // len(data.diseases)))
    papers: dict[str, list[int]] = {}

    def cite(cell: tuple[int, int]) -> tuple[int, int]:
        if (key := f"{cell[0]},{cell[1]}") not in papers:
            papers[key] = ranker.pmids(cell)[:PMIDS_SHOWN]
        return cell

    def packed(own: Candidate) -> list[Any]:
        return [
            float(f"{own.score:.4g}"),
            round(own.specificity, 2),
            [round(value, 2) for value in own.contributions.values()],
            own.earlier and [own.earlier[0], cite(own.earlier[1])],
            list(map(cite, own.cited)),
            own.support,
        ]

    diseases = []
    for column, (name, identifier) in enumerate(zip(data.diseases, data.annotations.descriptors, strict=True)):
        orders = {order: ranker.ordered(column, order)[:top].tolist() for order in ORDERS}
        rows = list(dict.fromkeys(row for own in orders.values() for row in own))
        popular = ranker.ordered(column, "popularity")[:top].tolist()
        supports = zip(ranker.support(column, []), ranker.listed(column), strict=True)
        descriptor = mesh.descriptors.get(identifier)
        diseases.append(
            {
                "name": name,
                "mesh": identifier,
                "terms": [descriptor.heading, *descriptor.entry_terms] if descriptor else [],
                "known": int(data.known[:, column].sum()),
                "orders": orders,
                # As text, so that the browser parses only the disease that it shows.
                "candidates": json.dumps(
                    {own.row: packed(own) for own in ranker.describe(column, rows)}, separators=(",", ":")
                ),
                "sources": [
                    None
                    if listed is None
                    else {"base": own.base_rate, "popular": [int(row in listed) for row in popular]}
                    for own, listed in supports
                ],
            }
        )
    present = set(data.annotations.descriptors)
    return {
        "release": data.release,
        "notes": {order: general_notes(prediction, order) for order in ORDERS},
        "parts": list(prediction.contributions),
        "sources": [source.name for source in prediction.evidence],
        "earlier": EARLIER_WORDS,
        "mirnas": [
            [name, info.matures, info.accessions[:1]]
            for name, info in zip(data.mirnas, data.annotations.mirnas, strict=True)
        ],
        "diseases": diseases,
        "absent": [[own.id, own.heading] for own in mesh.descriptors.values() if own.id not in present],
        "papers": {cell: pmids for cell, pmids in papers.items() if pmids},
    }
