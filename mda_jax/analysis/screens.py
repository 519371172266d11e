"""From a user's screen to a shortlist for one disease."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from mda_jax.analysis import notes
from mda_jax.analysis.answers import open_disease, status_in_words
from mda_jax.analysis.lookup import MirnaMatch, match_mirnas
from mda_jax.analysis.prediction import Prediction
from mda_jax.analysis.reports import direction, reports_of
from mda_jax.analysis.shortlist import Ranker
from mda_jax.analysis.table import Answer, rounded
from mda_jax.data.novelty import Status
from mda_jax.readers.options import TableOptions, as_keyword, remedies_spelled
from mda_jax.readers.screens import Screen, Thresholds, read_screen
from mda_jax.readers.tables import frame_table, make_table
from mda_jax.words import counted

OFFERED, REPORTED, NOT_SIGNIFICANT, UNRECOGNISED = OUTCOMES = (
    "offered",
    "already reported",
    "not significant",
    "not recognised",
)
NEVER_REPORTED = "in miRBase, but with no report for any disease, so its chance cannot be estimated"
UNKNOWN_NAME = "this is not the name of one miRNA of the data, or of a human one in miRBase"
CHANCE_NOTE = "That counts each miRNA once, and only those with an estimate. Chances do not use your measurements."
_HEADER = ("rank", "input", "mirna", "status", "chance", "mature_names", "detail", "papers", "direction_agrees")


@remedies_spelled(as_keyword)
def prioritise(
    prediction: Prediction, disease: str, table: str | os.PathLike[str] | Sequence[str] | Any, **options: Any
) -> Answer:
    """The significant, unreported miRNAs of a screen in order of chance, and then every other row of it.

    `table` is a file, a data frame or a list of names. `options` are `padj`, `lfc`, `p_column`, `lfc_column`, and
    those of any table.
    """
    thresholds = Thresholds.taken_from(options)
    if isinstance(table, str | os.PathLike):
        screen = read_screen(Path(table).expanduser(), TableOptions.from_dict(options), thresholds)
    else:
        rows = (
            frame_table(table)
            if hasattr(table, "columns")
            else make_table("The list", [["miRNA"], *([name] for name in table)])
        )
        screen = read_screen(rows, TableOptions.from_dict({"header": "yes", **options}), thresholds)
    ranker, group, matched = open_disease(prediction, disease)
    matches = match_mirnas(ranker.data, screen.names)
    statuses, order = ranker.statuses(group), ranker.ordered(group, "score")
    outcomes = [
        outcome(_status(match, statuses), kept) for match, kept in zip(matches, screen.is_significant, strict=True)
    ]
    place_of = {mirna: place for place, mirna in enumerate(order.tolist())}
    p = np.nan_to_num(screen.p, nan=1)

    def priority(row: int) -> tuple[float, ...]:
        place = (place_of.get(matches[row].group, len(order)), p[row]) if outcomes[row] == OFFERED else ()
        return OUTCOMES.index(outcomes[row]), *place

    described, chances = _described(ranker, group, matches, screen), ranker.chances(group)
    cells = []
    for place, row in enumerate(sorted(range(len(matches)), key=priority), start=1):
        match, is_offered = matches[row], outcomes[row] == OFFERED
        name = "".join(match.loci[:1]) if match.group is None else ranker.mirna_names[match.group]
        chance = rounded(chances[match.group]) if is_offered and match.group is not None else None
        ours = place if is_offered else None, screen.given[row], name, outcomes[row], chance, "; ".join(match.matures)
        cells.append([*ours, *described[row], *(own.cells[row] for own in screen.columns)])

    counts = Counter(outcomes)
    offered = list(
        dict.fromkeys(
            m.group for m, own in zip(matches, outcomes, strict=True) if own == OFFERED and m.group is not None
        )
    )
    sentences = [
        matched,
        f"{counted(len(cells), 'row')}: {', '.join(f'{counts[own]:,} {own}' for own in OUTCOMES)}. {screen.note}",
        *notes.mentioned(ranker, group, offered),
        *([f"{notes.expected_hits(chances[offered])} {CHANCE_NOTE}"] if np.isfinite(chances[offered]).any() else []),
        *notes.general_notes(ranker.prediction),
    ]
    header = [*_HEADER]
    for own in screen.columns:  # A name that is taken, or missing, is made distinct.
        header.append(
            own.header if own.header and own.header not in header else f"{own.header or 'column'}_{own.number}"
        )
    shown = "rank", "input", "status", "chance", "detail", "direction_agrees"
    return Answer(f"Your miRNAs for {ranker.disease_names[group]}", header, cells, sentences, shown)


def outcome(status: Status, is_significant: bool) -> str:
    if status == Status.UNORDERABLE:
        return UNRECOGNISED
    return NOT_SIGNIFICANT if not is_significant else OFFERED if status == Status.NEW else REPORTED


def _status(match: MirnaMatch, statuses: np.ndarray) -> Status:
    """A miRNA of miRBase that the data lacks is new for every disease."""
    return (
        Status(statuses[match.group]) if match.group is not None else Status.NEW if match.loci else Status.UNORDERABLE
    )


def _described(
    ranker: Ranker, disease: int, matches: Sequence[MirnaMatch], screen: Screen
) -> list[tuple[str, str, str]]:
    """Each row's detail, the papers on its pair, and whether their direction agrees with its own."""
    data, statuses = ranker.data, ranker.statuses(disease)
    records = data.records.select(reports_of(data, diseases=[disease, *data.disease_identity.narrower[disease]]))
    mirna_of = data.mirna_identity.groups[records.mirna]
    described = []
    for match, change in zip(matches, screen.fold_change, strict=True):
        if match.group is None:
            described.append((NEVER_REPORTED if match.loci else UNKNOWN_NAME, "", ""))
            continue
        pair, own = (match.group, disease), records.select(mirna_of == match.group)
        papers = [pmid for pmid in dict.fromkeys(own.pmid.tolist()) if pmid]
        if not papers and (earlier := ranker.earlier_report(pair)):
            papers = ranker.pmids(earlier)
        # A paper counts once, however many loci it is listed under.
        reported = {
            (pmid or -at, direction(kind)) for at, (pmid, kind) in enumerate(zip(own.pmid, own.category, strict=True))
        }
        detail = "" if statuses[match.group] == Status.NEW else status_in_words(ranker, pair)
        described.append((detail, "; ".join(map(str, papers)), _agreement(Counter(way for _, way in reported), change)))
    return described


def _agreement(reported: Counter[str], change: float) -> str:
    up, down = (reported[way] + reported["both"] for way in ("up", "down"))
    if not (up or down) or not abs(change) > 0:
        return ""
    agreeing, others = (up, down) if change > 0 else (down, up)
    verdict = "yes" if not others else "no" if not agreeing else f"in {agreeing} of {up + down}"
    return f"{verdict} ({up} up, {down} down)"
