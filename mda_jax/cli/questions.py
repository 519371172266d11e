"""The commands known, explain, prioritise, panel, methods and page."""

from collections.abc import Sequence
from pathlib import Path

from absl import flags

from mda_jax.analysis import explanation, panels, reports, screens
from mda_jax.analysis import methods as paragraph
from mda_jax.analysis.shortlist import Ranker
from mda_jax.cli import queries
from mda_jax.cli.flags import define_settings, given_settings, parse
from mda_jax.cli.streams import note
from mda_jax.files import write_bytes
from mda_jax.readers.options import as_flag, flag_name, remedies_spelled
from mda_jax.readers.screens import significant_names
from mda_jax.runs import package_versions
from mda_jax.tasks.default_run import default_folder


def _pair_flags() -> flags.FlagValues:
    values = queries.query_flags()
    flags.DEFINE_string("disease", "", queries.DISEASE_HELP, flag_values=values)
    flags.DEFINE_string("mirna", "", "A miRNA, under any of its names.", flag_values=values)
    return values


def known(arguments: Sequence[str]) -> None:
    """The reports for a disease and its narrower forms, or for a miRNA: the latest first."""
    parse(values := _pair_flags(), arguments, known.__doc__)
    queries.require(values, "disease", "mirna")
    queries.deliver_answer(values, reports.known(queries.open_prediction(values), values.disease, mirna=values.mirna))


def explain(arguments: Sequence[str]) -> None:
    """Any one pair: its rank, chance and reasons, the reports near it, and the miRNA's targets."""
    parse(values := _pair_flags(), arguments, explain.__doc__)
    queries.require(values, "disease")
    queries.require(values, "mirna")
    queries.deliver_answer(values, explanation.explain(queries.open_prediction(values), values.disease, values.mirna))


def prioritise(arguments: Sequence[str]) -> None:
    """The significant, unreported miRNAs of your screen in order of chance, and what became of every other row."""
    values = queries.query_flags()
    flags.DEFINE_string("disease", "", queries.DISEASE_HELP, flag_values=values)
    flags.DEFINE_string("table", "", "Results of DESeq2, edgeR or limma, or a plain list.", flag_values=values)
    define_settings(values, queries.SCREEN_OPTIONS, flag_name)
    parse(values, arguments, prioritise.__doc__)
    queries.require(values, "disease")
    queries.require(values, "table")
    options = given_settings(values, queries.SCREEN_OPTIONS, flag_name)
    prediction = queries.open_prediction(values)
    with remedies_spelled(as_flag):
        queries.deliver_answer(values, screens.prioritise(prediction, values.disease, values.table, **options))


def panel(arguments: Sequence[str]) -> None:
    """The diseases that a list of miRNAs points to. It is no diagnosis."""
    values = queries.query_flags()
    flags.DEFINE_string("mirnas", "", "A file, or names separated by commas.", flag_values=values)
    flags.DEFINE_integer("top", 10, "How many diseases.", lower_bound=1, flag_values=values)
    flags.DEFINE_enum("order", "score", panels.ORDERS, "Specificity discounts a disease's fame.", flag_values=values)
    define_settings(values, queries.SCREEN_OPTIONS, flag_name)
    parse(values, arguments, panel.__doc__)
    queries.require(values, "mirnas")
    with remedies_spelled(as_flag):
        names, notes = significant_names(values.mirnas, *queries.screen_options(values))
    answer = panels.panel(queries.open_prediction(values), names, top=values.top, order=values.order)
    queries.deliver_answer(values, answer, notes)


def methods(arguments: Sequence[str]) -> None:
    """A paragraph for a paper's methods, with the versions and the data's credits."""
    parse(values := queries.query_flags(("table", "txt")), arguments, methods.__doc__)
    prediction = queries.open_prediction(values)
    text = paragraph.methods(prediction)
    if values.output:
        write_bytes(queries.new_file(values.output), f"{text}\n".encode())
    else:
        print(text)
    queries.conclude(values, prediction.data.caveats)


def page(arguments: Sequence[str]) -> None:
    """Save a run's page: one file that works offline and can be mailed."""
    values = queries.query_flags(("table", "html"))
    values.set_default("output", "mirna_report.html")
    parse(values, arguments, page.__doc__)
    prediction = queries.open_prediction(values)
    output = queries.new_file(values.output)
    saved = Path(values.run or default_folder()).expanduser() / "report.html"
    is_current = prediction.versions and prediction.versions.get("mda_jax") == package_versions()["mda_jax"]
    if saved.is_file() and is_current:
        write_bytes(output, saved.read_bytes())
    else:
        from mda_jax.report.page import write_prediction_page

        note("Working out every disease's lists for the page.")
        write_prediction_page(output, Ranker(prediction))
        if not values.run:  # The cache is ours to add to; a user's run is not.
            write_bytes(saved, output.read_bytes())
    queries.conclude(values, prediction.data.caveats)
