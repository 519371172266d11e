"""All that the page shows, worked out in advance. Each table is compressed apart, and is unpacked when it is needed."""

import gzip
import json
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import Any

import numpy as np

from mda_jax.analysis import notes, panels, reports, screens
from mda_jax.analysis.answers import STATUS_WORDS
from mda_jax.analysis.ordering import falling_order
from mda_jax.analysis.shortlist import ORDERS, Ranker
from mda_jax.analysis.table import percent
from mda_jax.analysis.unseen import with_diseases
from mda_jax.data.novelty import Status
from mda_jax.data.records import numbered
from mda_jax.report.page_names import name_indexes
from mda_jax.threads import thread_map

_CHUNK = 32  # Diseases or miRNAs in one table.
_TOPS = (20, 50)
# These keep the page under 20 MB. With more cells, it has no table of every pair and no disease outside the data.
_MOST_CELLS, _MOST_DISEASES_WITH_LONG_LISTS = 6_000_000, 2000
_MOST_BYTES = 14_800_000  # Base64 adds a third.
_SMALLEST_REASON = 0.05
_percent = lru_cache(maxsize=1 << 16)(percent)  # Chances have half precision, and so few values.


def page_tables(ranker: Ranker) -> dict[str, bytes]:
    """Sentences are cut short if the page would otherwise be too large to mail."""
    tables = dict(_tables(ranker))
    sentences = tables.pop("sentences")
    packed = dict(zip(tables, thread_map(_packed, tables.values()), strict=True))
    for longest in (1000, 300, 200, 120, 60):
        shortened = _packed([text if len(text) <= longest else f"{text[:longest]}…" for text in sentences])
        if sum(map(len, packed.values())) + len(shortened) <= _MOST_BYTES:
            break
    return packed | {"sentences": shortened}


def _packed(table: Any) -> bytes:
    is_array = isinstance(table, np.ndarray)
    content = table.tobytes() if is_array else json.dumps(table, separators=(",", ":"), ensure_ascii=False).encode()
    return gzip.compress(content, 6, mtime=0)


def _chunks(count: int) -> Iterator[tuple[int, range]]:
    return enumerate(range(start, min(start + _CHUNK, count)) for start in range(0, count, _CHUNK))


def _tables(own: Ranker) -> Iterator[tuple[str, Any]]:
    data, prediction, hierarchy = own.data, own.prediction, own.data.annotations.hierarchy
    n_own, is_whole = len(own.columns), own.known.size <= _MOST_CELLS
    outside = [
        key for key in (*hierarchy.mesh.descriptors, *hierarchy.labels) if key not in data.disease_identity.group_with
    ]
    keys = [*data.disease_identity.keys, *outside]
    # Where no disease of the data is in MeSH, every other would get the same list.
    ranker = (
        Ranker(with_diseases(prediction, outside))
        if outside and is_whole and any(data.annotations.descriptors)
        else own
    )
    tops = _TOPS if n_own <= _MOST_DISEASES_WITH_LONG_LISTS else _TOPS[:1]
    for at, chunk in _chunks(len(ranker.columns)):
        yield (
            f"diseases{at}",
            [_disease(ranker, d, *((ORDERS, tops) if d < n_own else (ORDERS[:1], tops[:1]))) for d in chunk],
        )
    statuses = np.array(list(map(own.statuses, range(n_own)))).T
    for at, chunk in _chunks(len(own.rows)):
        yield f"mirnas{at}", [_mirna(own, mirna, statuses[mirna]) for mirna in chunk]
    yield from _reports(own)
    lists = {}
    if is_whole:
        model, places = panels.PanelModel(data, prediction.disease_relatedness), _places(own, statuses)
        usual = np.median(places, axis=1).astype(np.int16)
        for at, chunk in _chunks(n_own):  # As departures, with low and high bytes apart: that compresses best.
            yield f"places{at}", (places[:, chunk].T - usual).astype("<i2", order="C").view(np.uint8).reshape(-1, 2).T
        for at, chunk in _chunks(len(own.rows)):
            yield f"panel{at}", model.evidence(chunk)
        lists = {"usualPlaces": usual.tolist(), "prior": model.prior.tolist(), "unit": panels.UNIT}
    infos, counts = [data.annotations.mirnas[row] for row in own.rows], own.known.sum(axis=0).tolist()
    names = [*own.disease_names, *map(hierarchy.label, outside)]
    yield (
        "index",
        {
            **name_indexes(data, {key: at for at, key in enumerate(keys)}),
            **lists,
            "chunk": _CHUNK,
            "release": data.coverage,
            "ownDiseases": n_own,
            "listedDiseases": len(ranker.columns),
            "diseases": [
                [key, name, counts[at] if at < n_own else 0]
                for at, (key, name) in enumerate(zip(keys, names, strict=True))
            ],
            "mirnas": [
                [name, info.matures, "" if info.generic else "".join(info.accessions[:1]), int(degree)]
                for name, info, degree in zip(own.mirna_names, infos, own.degrees, strict=True)
            ],
            "parts": list(prediction.contributions),
            "sources": [source.name for source in prediction.evidence],
            "literature": prediction.literature,
            "notes": notes.general_notes(prediction),
            "statuses": [STATUS_WORDS[status] for status in Status],
            "outcomes": [screens.outcome(status, True) for status in Status],
            "words": {
                "noDiagnosis": panels.NO_DIAGNOSIS,
                "year": reports.YEAR_NOTE,
                "neverReported": screens.NEVER_REPORTED,
                "unknownName": screens.UNKNOWN_NAME,
                "outcomes": screens.OUTCOMES,
            },
        },
    )


def _disease(ranker: Ranker, disease: int, orders: tuple[str, ...], tops: tuple[int, ...]) -> dict[str, Any]:
    identity, n_known = ranker.data.disease_identity, int(ranker.known[:, disease].sum())
    lists = {order: ranker.ordered(disease, order)[: tops[-1]].tolist() for order in orders}
    described = ranker.describe(disease, list(dict.fromkeys(mirna for own in lists.values() for mirna in own)))
    hits = notes.band_hits(ranker.prediction, n_known)
    chances = ranker.chances(disease)[ranker.ordered(disease, "score") if len(orders) > 1 else []]
    chances = chances[np.isfinite(chances)]
    runs = [list(run) for _, run in groupby(chances.tolist(), _percent)]
    return {
        "standing": notes.standing(ranker, disease, "new", remedy=False),
        "otherNames": [
            ranker.data.diseases[at] for at in identity.columns_of[disease] if at != ranker.columns[disease]
        ],
        "above": identity.parents(disease),
        "below": [own for own in identity.narrower[disease] if ranker.known[:, own].any()],
        "lists": lists,
        "candidates": {
            own.mirna: [
                percent(own.chance),
                [round(value, 1) if abs(value) >= _SMALLEST_REASON else 0 for value in own.contributions.values()],
                [other for _, other in own.cited if other != disease],
                [other for other, _ in own.cited if other != own.mirna],
                [at for at, verdict in enumerate(own.support) if verdict],
            ]
            for own in described
        },
        "notes": {
            order: {top: notes.list_notes(ranker, disease, own[:top], order, "new") for top in tops}
            for order, own in lists.items()
        },
        "hits": hits and hits.diseases and {name: round(value, 2) for name, value in hits._asdict().items()},
        # Down the whole list: a chance as shown, its value, and how many places have it.
        "chances": [[percent(run[0]), round(sum(run) / len(run), 4), len(run)] for run in runs],
    }


def _mirna(ranker: Ranker, mirna: int, statuses: np.ndarray) -> dict[str, Any]:
    diseases = falling_order(ranker.scores[mirna])
    diseases, chances = diseases[statuses[diseases] == Status.NEW][: _TOPS[0]].tolist(), ranker.prediction.chances
    shown = [
        "" if chances is None else percent(float(chances[ranker.rows[mirna], ranker.columns[own]])) for own in diseases
    ]
    return {"standing": notes.left_out(ranker, statuses, "new", remedy=False), "diseases": diseases, "chances": shown}


def _places(ranker: Ranker, statuses: np.ndarray) -> np.ndarray:
    """(miRNAs, diseases): a new pair's place in its disease's list, from 0; else minus its status."""
    places = -statuses.astype(np.int16)
    for disease in range(places.shape[1]):
        order = ranker.ordered(disease, "score")
        places[order, disease] = np.arange(len(order))
    return places


def _reports(ranker: Ranker) -> Iterator[tuple[str, Any]]:
    """As columns, the latest first. Text is given by its number in a list."""
    data = ranker.data
    indices = reports.reports_of(data)
    columns = dict(zip(reports.HEADER, map(list, zip(*reports.report_rows(data, indices), strict=True)), strict=True))
    texts = {}
    for name in (name for name in columns if name not in ("pmid", "year")):
        columns[name], texts[name] = numbered(columns[name])
    yield "sentences", texts.pop("sentence")
    groups = {
        "mirna": dict(zip(data.mirnas, data.mirna_identity.groups.tolist(), strict=True)),
        "disease": dict(zip(data.diseases, data.disease_identity.groups.tolist(), strict=True)),
    }
    yield (
        "reports",
        {
            "columns": columns,
            "texts": texts,
            "groups": {side: [own[name] for name in texts[side]] for side, own in groups.items()},
        },
    )
