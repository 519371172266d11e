"""`report.html`: one file that needs no network."""

import base64
import gzip
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader

from mda_jax.analysis.answers import PMIDS_SHOWN, percent
from mda_jax.analysis.notes import expectation, general_notes, standing
from mda_jax.analysis.shortlist import ORDERS, Candidate, Pair, Ranker
from mda_jax.files import write_bytes
from mda_jax.report.text import TextTable

_MOST_CANDIDATES = 120_000  # In all; it keeps the page under 10 MB.
_MOST_FOR_A_DISEASE = 50
_TOPS = (10, 20, 50)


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
    _write(path, "prediction.html", title="miRNAs worth testing", release=ranker.data.coverage, packed=packed)


def _page_data(ranker: Ranker) -> dict[str, Any]:
    data, prediction, hierarchy = ranker.data, ranker.prediction, ranker.data.annotations.hierarchy
    top = min(_MOST_FOR_A_DISEASE, max(5, _MOST_CANDIDATES // len(ORDERS) // len(ranker.columns)))
    papers: dict[str, list[int]] = {}
    wordings = defaultdict(list)
    for text, keys in hierarchy.meanings.items():
        for key in keys:
            wordings[key].append(text)
    sources = [at for at, source in enumerate(prediction.evidence) if not source.is_literature]

    def cite(pair: Pair) -> Pair:
        if (key := f"{pair[0]},{pair[1]}") not in papers:
            papers[key] = ranker.pmids(pair)[:PMIDS_SHOWN]
        return pair

    def packed(own: Candidate) -> list[Any]:
        parts = [round(value, 2) for value in own.contributions.values()]
        support = [own.support[at] for at in sources]
        return [
            float(f"{own.score:.4g}"),
            round(own.specificity, 2),
            parts,
            list(map(cite, own.cited)),
            support,
            percent(own.chance),
        ]

    diseases = []
    for disease, key in enumerate(data.disease_identity.keys):
        orders = {order: ranker.ordered(disease, order)[:top].tolist() for order in ORDERS}
        mirnas = list(dict.fromkeys(mirna for own in orders.values() for mirna in own))
        everyone, supported = ranker.ordered(disease, "popularity"), ranker.supported(disease)
        descriptor = hierarchy.mesh.descriptors.get(key)
        names = [data.diseases[column] for column in data.disease_identity.columns_of[disease]]
        diseases.append(
            {
                "name": ranker.disease_names[disease],
                "mesh": key if descriptor else "",
                "terms": [
                    *names,
                    *wordings[key],
                    *([descriptor.heading, *descriptor.entry_terms] if descriptor else []),
                ],
                "known": int(ranker.known[:, disease].sum()),
                "standing": standing(ranker, disease, "new"),
                "orders": orders,
                "expect": {
                    order: {n: expectation(ranker, disease, own[:n], order, "new") for n in _TOPS}
                    for order, own in orders.items()
                },
                # As text, so that the browser parses only the disease that it shows.
                "candidates": json.dumps(
                    {own.mirna: packed(own) for own in ranker.describe(disease, mirnas)}, separators=(",", ":")
                ),
                "sources": [
                    None
                    if listed is None
                    else {
                        "base": listed[everyone].sum() / max(1, len(everyone)),
                        "popular": listed[everyone[:top]].tolist(),
                    }
                    for listed in (supported[at] for at in sources)
                ],
            }
        )
    present = data.disease_identity.group_with
    return {
        "release": data.coverage,
        "notes": general_notes(prediction),
        "parts": list(prediction.contributions),
        "sources": [prediction.evidence[at].name for at in sources],
        "mirnas": [
            [data.mirnas[row], info.matures, info.accessions[:1]]
            for row in ranker.rows
            for info in [data.annotations.mirnas[row]]
        ],
        "diseases": diseases,
        "absent": [[own.id, own.heading] for own in hierarchy.mesh.descriptors.values() if own.id not in present],
        "papers": {pair: pmids for pair, pmids in papers.items() if pmids},
    }
