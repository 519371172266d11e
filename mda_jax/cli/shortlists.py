"""The commands rank, enrich and case-studies."""

from collections.abc import Sequence

from absl import flags

from mda_jax.analysis import answers, enrichment
from mda_jax.analysis.answers import Shortlist
from mda_jax.analysis.evidence_files import read_own_evidence
from mda_jax.analysis.notes import general_notes
from mda_jax.analysis.prediction import Prediction
from mda_jax.analysis.shortlist import ORDERS, STATUSES, Candidate
from mda_jax.analysis.table import percent
from mda_jax.cli import queries
from mda_jax.cli.flags import define_settings, given_settings, parse
from mda_jax.errors import InputError
from mda_jax.files import FIGURE_SUFFIXES, atomic
from mda_jax.readers.options import TableOptions, as_flag, as_suffix, flag_name, remedies_spelled, split_suffix
from mda_jax.readers.screens import Thresholds, significant_names
from mda_jax.report.text import TextTable

_CASE_STUDIES = {
    "CNNMDA": (50, ("Lung Neoplasms", "Breast Neoplasms", "Pancreatic Neoplasms")),
    "DMFVAE": (20, ("Lung Neoplasms", "Colonic Neoplasms", "Esophageal Neoplasms")),
}
_FIGURES = [suffix[1:] for suffix in FIGURE_SUFFIXES]
_TERMS_SHOWN = 25


def _flags(top: int | None, formats: Sequence[str] = queries.FORMATS) -> flags.FlagValues:
    values = queries.query_flags(formats)
    if top:
        flags.DEFINE_string("disease", "", queries.DISEASE_HELP, flag_values=values)
        flags.DEFINE_integer("top", top, "How many candidates.", lower_bound=1, flag_values=values)
        flags.DEFINE_enum("status", "new", STATUSES, "all adds what is published in effect.", flag_values=values)
    flags.DEFINE_enum("order", "score", ORDERS, "Specificity discounts a miRNA's fame.", flag_values=values)
    flags.DEFINE_multi_string("evidence", [], "A table of your own pairs to check for support.", flag_values=values)
    define_settings(values, queries.TABLE_OPTIONS, flag_name)
    return values


def _open(values: flags.FlagValues) -> Prediction:
    """Flags say how to read one table of evidence. Each of several takes its options after its name."""
    given = given_settings(values, queries.TABLE_OPTIONS, flag_name)
    if given and not values.evidence:
        raise InputError(f"--{flag_name(next(iter(given)))} says how to read --evidence, and there is none.")
    prediction, disease = queries.open_prediction(values), getattr(values, "disease", "")
    with remedies_spelled(as_flag if len(values.evidence) == 1 else as_suffix):
        more = [read_own_evidence(*split_suffix(name, given), prediction.data, disease) for name in values.evidence]
    return prediction.with_evidence(*more)


def _described(shortlist: Shortlist, candidate: Candidate, row: dict[str, object]) -> list[str]:
    """A candidate in few columns, to fit a terminal."""
    ranker = shortlist.ranker
    parts = sorted(candidate.contributions.items(), key=lambda part: -part[1])
    reasons = [", ".join(f"{name} {value:+.1f}" for name, value in parts if abs(value) >= 0.05)]
    for label, own_side in (("Known in", True), ("Like", False)):
        if pair := next((pair for pair in candidate.cited if (pair[0] == candidate.mirna) == own_side), None):
            reasons.append(f"{label} {answers.cite(ranker, candidate.pair, pair, 1)}")
    sources = list(zip(ranker.prediction.evidence, candidate.support, strict=True))
    covered = any(verdict is not None for _, verdict in sources)
    support = "\n".join(source.name for source, verdict in sources if verdict) or ("none" if covered else "not covered")
    matures = [f" {name}" for name in ranker.matures(candidate.mirna)[:4]]
    name = "\n".join([str(row["mirna"]), *matures]) if shortlist.by_disease else str(row["disease"])
    figures = percent(candidate.chance), f"{candidate.score:.3g}", f"{candidate.specificity:+.1f}"
    return [
        str(row["rank"]),
        name,
        *figures,
        answers.status_in_words(ranker, candidate.pair, 1),
        "\n".join(filter(None, reasons)),
        support,
    ]


def rank(arguments: Sequence[str]) -> None:
    """The miRNAs most worth testing in a disease, or the diseases for a miRNA."""
    values = _flags(20, (*queries.FORMATS, "graphml", *_FIGURES))
    flags.DEFINE_string("mirna", "", "A miRNA, instead of a disease.", flag_values=values)
    parse(values, arguments, rank.__doc__)
    queries.require(values, "disease", "mirna")
    options = {name: values[name].value for name in ("mirna", "top", "order", "status")}
    shortlist = answers.rank(_open(values), values.disease, **options)
    if values.format == "graphml":
        import networkx as nx

        from mda_jax.analysis.neighbourhood import neighbourhood

        with atomic(queries.new_file(values.output)) as partial:
            nx.write_graphml(neighbourhood(shortlist), partial, named_key_ids=True)
        return queries.conclude(values, shortlist.notes)
    if values.format in _FIGURES:
        from mda_jax.report.figures import plot_shortlist

        plot_shortlist(shortlist, queries.new_file(values.output))
        return queries.conclude(values, shortlist.notes)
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
    sheet = answers.header(shortlist.ranker), [list(row.values()) for row in rows]
    queries.deliver(values, sheet, table, shortlist.notes)


def _names(listed: str, thresholds: Thresholds | None) -> tuple[list[str], list[str]]:
    """With no thresholds, all the rows of a screen."""
    path, options = split_suffix(listed)
    with remedies_spelled(as_suffix):
        return significant_names(listed if options == TableOptions() else str(path), options, thresholds)


def enrich(arguments: Sequence[str]) -> None:
    """Test a disease's shortlist, or any list, for shared families, clusters, diseases and functions."""
    values = _flags(50)
    flags.DEFINE_string("mirnas", "", "Instead of a disease: a file, or names separated by commas.", flag_values=values)
    flags.DEFINE_string("background", "", "Likewise, all the miRNAs that you measured.", flag_values=values)
    flags.DEFINE_list("sets", list(enrichment.KINDS), "Kinds of set, or GMT files.", flag_values=values)
    flags.DEFINE_string("plot", "", "A new PNG, PDF or SVG file for a plot of the best sets.", flag_values=values)
    define_settings(values, Thresholds.describe(), flag_name)
    parse(values, arguments, enrich.__doc__)
    queries.require(values, "disease", "mirnas")
    plot = queries.new_file(values.plot, FIGURE_SUFFIXES) if values.plot else None
    thresholds = Thresholds.from_dict(given_settings(values, Thresholds.describe(), flag_name))
    mirnas, read = _names(values.mirnas, thresholds) if values.mirnas else ([], [])
    background = _names(values.background, None)[0] if values.background else []
    source: Shortlist | Prediction = _open(values)
    title = f"Enrichment of your {len(mirnas)} miRNAs"
    if values.disease and isinstance(source, Prediction):
        source = answers.rank(source, values.disease, top=values.top, order=values.order, status=values.status)
        title, read = f"Enrichment of the top {len(source.candidates)} {source.title}", source.notes[:1]
    terms, notes = enrichment.enrich(source, values.sets, mirnas=mirnas, background=background)
    if plot:
        from mda_jax.report.figures import plot_enrichment

        plot_enrichment(terms, title, plot)
    rows = [
        [*map(str, term[:4]), f"{term.expected:.1f}", f"{term.fold:.1f}", f"{term.p:.2g}", f"{term.fdr:.2g}"]
        for term in terms[:_TERMS_SHOWN]
    ]
    table = TextTable(title, ["kind", "set", "in list", "in background", "expected", "fold", "p", "FDR"], rows)
    queries.deliver(values, (enrichment.Term._fields, terms), table, [*read, *notes])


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
    queries.deliver(values, (header, rows), table, general_notes(prediction))
