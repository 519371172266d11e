"""The commands that read a finished prediction: rank, enrich and case-studies."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from absl import flags

from mda_jax.analysis import answers
from mda_jax.analysis.answers import Shortlist
from mda_jax.analysis.evidence import Evidence
from mda_jax.analysis.notes import general_notes
from mda_jax.analysis.prediction import Prediction, load_run
from mda_jax.analysis.shortlist import ORDERS, STATUSES, Candidate
from mda_jax.cli.console import print_tables
from mda_jax.cli.flags import define_settings, given_settings, parse
from mda_jax.cli.streams import note
from mda_jax.errors import InputError
from mda_jax.files import atomic, write_bytes
from mda_jax.readers.options import TableOptions, as_flag, as_suffix, flag_name, remedies_spelled, split_suffix
from mda_jax.report.spreadsheets import Sheet, print_tsv, write_tsv, write_xlsx
from mda_jax.report.text import TextTable

_CASE_STUDIES = {
    "CNNMDA": (50, ("Lung Neoplasms", "Breast Neoplasms", "Pancreatic Neoplasms")),
    "DMFVAE": (20, ("Lung Neoplasms", "Colonic Neoplasms", "Esophageal Neoplasms")),
}
_FORMATS = ("table", "tsv", "xlsx")
_TABLE_OPTIONS = TableOptions.describe()
_TERMS_SHOWN = 25


def _flags(top: int | None, formats: Sequence[str] = _FORMATS) -> flags.FlagValues:
    values = flags.FlagValues()
    flags.DEFINE_string("run", "", "The folder of a run of --config=predict.", flag_values=values)
    flags.DEFINE_enum("format", None, formats, "By default a table, or what --output ends in.", flag_values=values)
    flags.DEFINE_string("output", "", "A new file to write, instead of standard output.", flag_values=values)
    flags.DEFINE_multi_string("evidence", [], "A table of your own pairs to check for support.", flag_values=values)
    flags.DEFINE_enum("order", "score", ORDERS, "Specificity discounts a miRNA's fame.", flag_values=values)
    if top:
        flags.DEFINE_string("disease", "", "An everyday name, a MeSH heading or a MeSH ID.", flag_values=values)
        flags.DEFINE_integer("top", top, "How many candidates.", lower_bound=1, flag_values=values)
        flags.DEFINE_enum("status", "new", STATUSES, "all adds what is published in effect.", flag_values=values)
    define_settings(values, _TABLE_OPTIONS, flag_name)
    return values


def _new_file(name: str) -> Path:
    path = Path(name).expanduser()
    if path.exists() or not path.parent.is_dir():
        raise InputError(
            f"{path} exists already. Choose another name." if path.exists() else f"There is no folder {path.parent}."
        )
    return path


def _open(values: flags.FlagValues) -> Prediction:
    """Check the flags of the output, then read the run."""
    if not values.run:
        raise InputError("Name a run with --run=DIR. To make one: mda-jax --config=predict --workdir=DIR")
    if values.output:
        suffix, formats = _new_file(values.output).suffix.lower()[1:], values["format"].parser.enum_values[1:]
        allowed = (None, suffix) if suffix in formats else formats
        if values.format not in allowed:
            raise InputError(f"--output must end in one of {', '.join(formats)}, and agree with --format.")
        values.format = values.format or suffix
    elif values.format in ("xlsx", "graphml"):
        raise InputError(f"--format={values.format} needs a file: add --output=shortlist.{values.format}.")
    prediction = load_run(values.run)
    given = given_settings(values, _TABLE_OPTIONS, flag_name)
    if given and not values.evidence:
        raise InputError(f"--{flag_name(next(iter(given)))} says how to read --evidence, and there is none.")
    return prediction.with_evidence(*(_read_evidence(name, given, values, prediction) for name in values.evidence))


def _read_evidence(name: str, given: dict[str, Any], values: flags.FlagValues, prediction: Prediction) -> Evidence:
    """Flags serve one table. Each of several takes its options after its name."""
    from mda_jax.analysis.evidence_files import read_own_evidence

    with remedies_spelled(as_flag if len(values.evidence) == 1 else as_suffix):
        return read_own_evidence(*split_suffix(name, given), prediction.data, getattr(values, "disease", ""))


def _deliver(values: flags.FlagValues, sheet: Sheet, table: TextTable, notes: Sequence[str]) -> None:
    if values.format == "xlsx":
        write_xlsx(_new_file(values.output), {"Results": sheet, "Notes": ([table.title], [[line] for line in notes])})
    elif values.format == "tsv" and values.output:
        write_tsv(_new_file(values.output), *sheet)
    elif values.format == "tsv":
        print_tsv(sys.stdout, *sheet)
    else:
        print_tables([table])
    note("\n".join([*notes, *([f"Saved {values.output}"] if values.output else [])]))


def _described(shortlist: Shortlist, candidate: Candidate, row: dict[str, object]) -> list[str]:
    """A candidate in few columns, to fit a terminal."""
    ranker = shortlist.ranker
    parts = sorted(candidate.contributions.items(), key=lambda part: -part[1])
    reasons = [", ".join(f"{name} {value:+.1f}" for name, value in parts if abs(value) >= 0.05)]
    for label, own_side in (("Known in", True), ("Like", False)):
        if pair := next((pair for pair in candidate.cited if (pair[0] == candidate.mirna) == own_side), None):
            reasons.append(f"{label} {answers.cite(ranker, candidate, pair, 1)}")
    sources = list(zip(ranker.prediction.evidence, candidate.support, strict=True))
    covered = any(verdict is not None for _, verdict in sources)
    support = "\n".join(source.name for source, verdict in sources if verdict) or ("none" if covered else "not covered")
    matures = [f" {name}" for name in ranker.matures(candidate.mirna)[:4]]
    name = "\n".join([str(row["mirna"]), *matures]) if shortlist.by_disease else str(row["disease"])
    figures = answers.percent(candidate.chance), f"{candidate.score:.3g}", f"{candidate.specificity:+.1f}"
    return [
        str(row["rank"]),
        name,
        *figures,
        answers.status_in_words(ranker, candidate, 1),
        "\n".join(filter(None, reasons)),
        support,
    ]


def rank(arguments: Sequence[str]) -> None:
    """The miRNAs most worth testing in a disease, or the diseases for a miRNA."""
    values = _flags(20, (*_FORMATS, "graphml"))
    flags.DEFINE_string("mirna", "", "A miRNA, instead of a disease.", flag_values=values)
    parse(values, arguments, rank.__doc__)
    shortlist = answers.rank(
        _open(values), values.disease, mirna=values.mirna, top=values.top, order=values.order, status=values.status
    )
    if values.format == "graphml":
        import networkx as nx

        from mda_jax.analysis.neighbourhood import neighbourhood

        with atomic(_new_file(values.output)) as partial:
            nx.write_graphml(neighbourhood(shortlist), partial, named_key_ids=True)
        return note("\n".join([*shortlist.notes, f"Saved {values.output}"]))
    rows = shortlist.rows
    header = [
        "",
        "miRNA" if shortlist.by_disease else "disease",
        "chance",
        "score",
        "spec.",
        "status",
        "why",
        "support",
    ]
    described = [_described(shortlist, *both) for both in zip(shortlist.candidates, rows, strict=True)]
    table = TextTable(f"{shortlist.title}; {shortlist.ranker.data.coverage}", header, described)
    _deliver(
        values,
        (answers.header(shortlist.ranker), [list(row.values()) for row in rows]),
        table,
        shortlist.notes,
    )


def enrich(arguments: Sequence[str]) -> None:
    """Test a shortlist for shared families, clusters, diseases and functions."""
    from mda_jax.analysis import enrichment

    values = _flags(50)
    flags.DEFINE_list("sets", list(enrichment.KINDS), "Kinds of set, or GMT files.", flag_values=values)
    flags.DEFINE_string("plot", "", "A new PNG file for a plot of the best sets.", flag_values=values)
    parse(values, arguments, enrich.__doc__)
    plot = _new_file(values.plot) if values.plot else None
    if plot and plot.suffix.lower() != ".png":
        raise InputError("--plot must end in .png.")
    shortlist = answers.rank(_open(values), values.disease, top=values.top, order=values.order, status=values.status)
    terms, notes = enrichment.enrich(shortlist, values.sets)
    title = f"Enrichment of the top {len(shortlist.candidates)} {shortlist.title}"
    if plot:
        from mda_jax.report import plots

        write_bytes(plot, plots.enrichment(terms, title))
    rows = [
        [*map(str, term[:4]), f"{term.fold:.1f}", f"{term.p:.2g}", f"{term.fdr:.2g}"] for term in terms[:_TERMS_SHOWN]
    ]
    table = TextTable(title, ["kind", "set", "in shortlist", "in background", "fold", "p", "FDR"], rows)
    _deliver(values, (enrichment.Term._fields, terms), table, [shortlist.notes[0], *notes])


def case_studies(arguments: Sequence[str]) -> None:
    """The two papers' case studies: how many of each top list the outside databases support."""
    values = _flags(None)
    parse(values, arguments, case_studies.__doc__)
    prediction, rows = _open(values), []
    if not prediction.evidence:
        raise InputError("This run has no outside evidence. Predict on human data, or add --evidence=FILE.")
    for paper, (top, diseases) in _CASE_STUDIES.items():
        for disease in diseases:
            shortlist = answers.rank(prediction, disease, top=top, order=values.order, status="all")
            for source, hits, popular, base_rate in shortlist.support:
                figures = ["not covered", "", ""] if base_rate is None else [hits, popular, f"{base_rate:.0%}"]
                rows.append([paper, disease, len(shortlist.candidates), source, *figures])
    header = ["paper", "disease", "top", "database", prediction.model, "popularity", "base rate"]
    table = TextTable(
        f"Supported candidates ({prediction.data.coverage})", header, [list(map(str, row)) for row in rows]
    )
    _deliver(values, (header, rows), table, general_notes(prediction))
