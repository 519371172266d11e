"""Splits as named tables, for models in other frameworks, and those models' predictions read back."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from mda_jax.data.names import name_key
from mda_jax.errors import InputError
from mda_jax.evaluation.protocol import FoldId
from mda_jax.evaluation.splits.contract import Split
from mda_jax.readers.cells import is_number
from mda_jax.readers.tables import read_table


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


def read_predictions(path: Path, split: Split) -> np.ndarray:
    """A table of `mirna`, `disease` and `score` as (miRNAs, diseases). Every candidate needs one score."""
    table = read_table(path)
    header = [cell.lower() for cell in table.rows[0]]
    if not {"mirna", "disease", "score"} <= set(header):
        raise InputError(f"{path} needs a header with mirna, disease and score.")
    mirna_at, disease_at, score_at = map(header.index, ("mirna", "disease", "score"))
    names = unique_names(split.train.mirnas), unique_names(split.train.diseases)
    places = [{name_key(name): at for at, name in enumerate(own)} for own in names]

    def place(side: int, name: str) -> int | None:
        if name not in places[side]:  # A leading apostrophe is what kept a formula-like name as text.
            places[side][name] = places[side].get(name_key(name), places[side].get(name_key(name.removeprefix("'"))))  # type: ignore[assignment]
        return places[side][name]

    scores = np.full(split.train.shape, np.nan)
    for index, cells in enumerate(table.rows[1:], start=1):
        if len(cells) != len(header) or not is_number(cells[score_at]):
            raise InputError(f"{table.where(index)}: expected a miRNA, a disease and a finite score.")
        row, column = place(0, cells[mirna_at]), place(1, cells[disease_at])
        if row is None or column is None:
            raise InputError(
                f"{table.where(index)}: {cells[mirna_at]} / {cells[disease_at]} is not on this split's grid."
            )
        if not np.isnan(scores[row, column]):
            raise InputError(f"{table.where(index)}: {cells[mirna_at]} / {cells[disease_at]} has a score already.")
        scores[row, column] = float(cells[score_at].replace(",", "."))
    missing = np.argwhere(np.isnan(scores) & cells_to_score(split))
    if len(missing):
        row, column = missing[0]
        raise InputError(f"{path} lacks {len(missing):,} candidates, such as {names[0][row]} / {names[1][column]}.")
    return np.nan_to_num(scores, nan=np.nanmin(scores))
