"""Splits as named tables, for models in other frameworks, and those models' predictions read back."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from mda_jax.data.mirbase import MirnaInfo
from mda_jax.data.names import name_key
from mda_jax.errors import InputError
from mda_jax.evaluation.protocol import FoldId
from mda_jax.evaluation.splits.contract import Split
from mda_jax.readers.cells import is_number
from mda_jax.readers.tables import read_table

_log = logging.getLogger(__name__)


def split_name(which: FoldId) -> str:
    return f"repeat{which.repeat}_fold{which.fold}"


def unique_names(names: Sequence[str]) -> list[str]:
    """A published matrix may list a name twice; the second becomes `name #2`."""
    seen: Counter[str] = Counter()
    unique = []
    for name in names:
        seen[name_key(name)] += 1
        unique.append(name if seen[name_key(name)] == 1 else f"{name} #{seen[name_key(name)]}")
    return unique


def cells_to_score(split: Split) -> np.ndarray:
    """(miRNAs, diseases): every pair that is not a training pair, so that the list reveals nothing."""
    return ~split.train.known


def split_tables(split: Split) -> Iterator[tuple[str, list[str], Iterator[tuple[object, ...]]]]:
    """The name, header and rows of each table of a split. None tells which pairs are held out."""
    train = split.train
    mirnas, diseases = unique_names(train.mirnas), unique_names(train.diseases)
    reports = zip(*(column.tolist() for column in train.records[:5]), strict=True)
    yield (
        "train",
        ["mirna", "disease", "pmid", "year", "causal"],
        (
            (mirnas[row], diseases[column], pmid or "", year or "", int(causal))
            for row, column, pmid, year, causal in reports
        ),
    )
    cells = np.argwhere(cells_to_score(split)).tolist()
    yield "candidates", ["mirna", "disease"], ((mirnas[row], diseases[column]) for row, column in cells)

    annotations, fields = train.annotations, MirnaInfo._fields[:-1]
    yield (
        "mirnas",
        ["mirna", *fields],
        (
            (name, *(";".join(getattr(info, field)) for field in fields))
            for name, info in zip(mirnas, annotations.mirnas, strict=True)
        ),
    )
    yield (
        "diseases",
        ["disease", "identity", "parents", "mesh", "tree_numbers"],
        (
            (
                name,
                key,
                ";".join(annotations.hierarchy.parents(key)),
                own,
                own and ";".join(annotations.mesh.descriptors[own].tree_numbers),
            )
            for name, key, own in zip(diseases, annotations.disease_keys, annotations.descriptors, strict=True)
        ),
    )
    targets = zip(*(column.tolist() for column in annotations.targets), strict=True)
    yield "targets", ["mirna", "gene", "pmid"], ((mirnas[row], gene, pmid or "") for row, gene, pmid in targets)


def _score_columns(header: Sequence[str], name: str, path: Path) -> dict[str, int]:
    """A column `score` is the one model's, called `name`. Without it, each further column is a model's."""
    lowered = [cell.lower() for cell in header]
    columns = {cell: at for at, cell in enumerate(header) if cell.lower() not in ("mirna", "disease")}
    if "score" in lowered:
        if others := [cell for cell in columns if cell.lower() != "score"]:
            _log.info("%s: only score is read, not %s. To judge each as a model, rename score.", path.name, others)
        columns = {name: lowered.index("score")}
    elif "" in columns or len(columns) + 2 != len(header):
        columns = {}
    if not columns or not {"mirna", "disease"} <= set(lowered):
        raise InputError(f"{path} needs a header with mirna, disease, and score or a different name for each model.")
    return columns


def read_predictions(path: Path, split: Split, name: str) -> dict[str, np.ndarray]:
    """Each model's scores (miRNAs, diseases) in a table. Every candidate needs one row."""
    table = read_table(path)
    header, columns = [cell.lower() for cell in table.rows[0]], _score_columns(table.rows[0], name, path)
    mirna_at, disease_at = map(header.index, ("mirna", "disease"))
    names = unique_names(split.train.mirnas), unique_names(split.train.diseases)
    places = [{name_key(name): at for at, name in enumerate(own)} for own in names]

    def place(side: int, name: str) -> int | None:
        if name not in places[side]:  # A leading apostrophe is what kept a formula-like name as text.
            places[side][name] = places[side].get(name_key(name), places[side].get(name_key(name.removeprefix("'"))))  # type: ignore[assignment]
        return places[side][name]

    scores = np.full((*split.train.shape, len(columns)), np.nan)
    for index, cells in enumerate(table.rows[1:], start=1):
        if len(cells) != len(header) or not all(is_number(cells[at]) for at in columns.values()):
            raise InputError(f"{table.where(index)}: expected a miRNA, a disease and a finite score for each model.")
        row, column = place(0, cells[mirna_at]), place(1, cells[disease_at])
        if row is None or column is None:
            raise InputError(
                f"{table.where(index)}: {cells[mirna_at]} / {cells[disease_at]} is not on this split's grid."
            )
        if not np.isnan(scores[row, column, 0]):
            raise InputError(f"{table.where(index)}: {cells[mirna_at]} / {cells[disease_at]} has a score already.")
        scores[row, column] = [float(cells[at].replace(",", ".")) for at in columns.values()]
    missing = np.argwhere(np.isnan(scores[..., 0]) & cells_to_score(split))
    if len(missing):
        row, column = missing[0]
        raise InputError(
            f"{path} lacks {len(missing):,} candidates, such as {names[0][row]} / {names[1][column]}. "
            "Were the splits exported with this data, protocol and seed?"
        )
    by_model = zip(columns, np.moveaxis(scores, -1, 0), strict=True)
    return {model: np.nan_to_num(own, nan=np.nanmin(own)) for model, own in by_model}
