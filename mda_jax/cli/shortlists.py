"""The commands that read a finished prediction: rank, enrich and case-studies."""

import sys
from collections.abc import Sequence
from pathlib import Path

from absl import flags

from mda_jax.analysis import answers
from mda_jax.analysis.answers import Shortlist
from mda_jax.analysis.evidence import read_own_evidence
from mda_jax.analysis.prediction import Prediction, load_run
from mda_jax.analysis.shortlist import ORDERS, Candidate
from mda_jax.cli.console import note, print_tables
from mda_jax.cli.flags import parse
from mda_jax.errors import InputError
from mda_jax.files import atomic
from mda_jax.report.spreadsheets import Sheet, print_tsv, write_tsv, write_xlsx
from mda_jax.report.text import TextTable

_CASE_STUDIES = {
    "CNNMDA": (50, ("Lung Neoplasms", "Breast Neoplasms", "Pancreatic Neoplasms")),
    "DMFVAE": (20, ("Lung Neoplasms", "Colonic Neoplasms", "Esophageal Neoplasms")),
}
_FORMATS = ("table", "tsv", "xlsx")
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
    return prediction.with_evidence(*(read_own_evidence(path, prediction.data) for path in values.evidence))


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
    ranker, data = shortlist.ranker, shortlist.ranker.data
    parts = sorted(candidate.contributions.items(), key=lambda part: -part[1])
    reasons = [", ".join(f"{name} {value:+.1f}" for name, value in parts if abs(value) >= 0.05)]
    for label, own_side in (("Known in", True), ("Like", False)):
        if cell := next((cell for cell in candidate.cited if (cell[0] == candidate.row) == own_side), None):
            reasons.append(
                f"{label} {answers.cite(ranker, data.diseases[cell[1]] if own_side else data.mirnas[cell[0]], cell, 1)}"
            )
    sources = list(zip(ranker.prediction.evidence, candidate.support, strict=True))
    covered = any(verdict is not None for _, verdict in sources)
    support = "\n".join(source.name for source, verdict in sources if verdict) or ("none" if covered else "not covered")
    matures = [f" {name}" for name in data.annotations.mirnas[candidate.row].matures[:4]]
    name = "\n".join([str(row["mirna"]), *matures]) if shortlist.by_disease else str(row["disease"])
    figures = f"{candidate.score:.3g}", f"{candidate.specificity:+.1f}"
    return [
        str(row["rank"]),
        name,
        *figures,
        answers.status(ranker, candidate, 1),
        "\n".join(filter(None, reasons)),
        support,
    ]


def rank(arguments: Sequence[str]) -> None:
    """The miRNAs most worth testing in a disease, or the diseases for a miRNA."""
    values = _flags(20, (*_FORMATS, "graphml"))
    flags.DEFINE_string("mirna", "", "A miRNA, instead of a disease.", flag_values=values)
    parse(values, arguments, rank.__doc__)
    shortlist = answers.rank(_open(values), values.disease, mirna=values.mirna, top=values.top, order=values.order)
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
        "score",
        "spec.",
        "status",
        "why",
        "support",
    ]
    described = [_described(shortlist, *both) for both in zip(shortlist.candidates, rows, strict=True)]
    table = TextTable(f"{shortlist.title} ({shortlist.ranker.data.release})", header, described)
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
    shortlist = answers.rank(_open(values), values.disease, top=values.top, order=values.order)
    terms, notes = enrichment.enrich(shortlist, values.sets)
    title = f"Enrichment of the top {len(shortlist.candidates)} {shortlist.title}"
    if plot:
        from mda_jax.report import plots

        plot.write_bytes(plots.enrichment(terms, title))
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
            shortlist = answers.rank(prediction, disease, top=top, order=values.order)
            for source, hits, popular, base_rate in shortlist.support:
                figures = ["not covered", "", ""] if base_rate is None else [hits, popular, f"{base_rate:.0%}"]
                rows.append([paper, disease, len(shortlist.candidates), source, *figures])
    header = ["paper", "disease", "top", "database", prediction.model, "popularity", "base rate"]
    table = TextTable(
        f"Supported candidates ({prediction.data.release})", header, [list(map(str, row)) for row in rows]
    )
    _deliver(values, (header, rows), table, answers.general_notes(prediction, values.order))
