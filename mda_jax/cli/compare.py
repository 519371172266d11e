"""Comparing finished evaluations."""

from collections.abc import Sequence

from absl import flags

from mda_jax.cli.console import print_tables
from mda_jax.cli.flags import parse
from mda_jax.cli.queries import new_file
from mda_jax.cli.streams import note
from mda_jax.errors import InputError
from mda_jax.files import FIGURE_SUFFIXES
from mda_jax.report import drawing, evaluation, plots, standings


def compare(arguments: Sequence[str]) -> None:
    """mda-jax compare RUN [RUN ...]: the models of finished evaluations in one table, and each against each other."""
    values = flags.FlagValues()
    flags.DEFINE_list("metrics", [], "The columns, as in novel.map,balanced.auroc.", flag_values=values)
    flags.DEFINE_string("by", "", "The metric whose differences are tested; by default novel.map.", flag_values=values)
    flags.DEFINE_string("output", "", "A new .tex, .md or .csv file for the table.", flag_values=values)
    flags.DEFINE_string("tests", "", "Likewise, for each model against each other.", flag_values=values)
    flags.DEFINE_string("plot", "", "A new .pdf, .svg or .png file for a figure.", flag_values=values)
    flags.DEFINE_enum("kind", "roc", list(plots.KINDS), "What the figure shows.", flag_values=values)
    flags.DEFINE_string("view", "", "Its view; by default balanced for roc, and else novel.", flag_values=values)
    flags.DEFINE_string("workdir", "", "A new folder for the joined run, with its page.", flag_values=values)
    runs = parse(values, arguments, compare.__doc__, takes_names=True)
    files = {"output": evaluation.TABLE_SUFFIXES, "tests": evaluation.TABLE_SUFFIXES, "plot": FIGURE_SUFFIXES}
    paths = {flag: new_file(values[flag].value, suffixes) for flag, suffixes in files.items() if values[flag].value}
    if len(set(paths.values())) < len(paths):
        raise InputError("--output and --tests name one file. Give each its own.")
    if not values.plot and (values["kind"].present or values.view):
        raise InputError("--kind and --view describe a figure. Add --plot=figure.pdf.")

    joined = evaluation.compare(*runs)
    summary = joined.figures
    tables = [standings.standings_table(summary, values.metrics), standings.comparisons_table(summary, values.by)]
    figure = joined.plot(values.kind, view=values.view) if values.plot else None
    if values.workdir:
        joined.save(values.workdir)
    if values.output:
        joined.write_table(paths["output"], values.metrics)
    if values.tests:
        joined.write_comparisons(paths["tests"], values.by)
    if figure:
        drawing.save(figure, paths["plot"])
    print_tables(table for table in tables if table.rows)
    saved = [f"Saved {path}" for path in (*paths.values(), values.workdir) if path]
    note("\n".join([" ".join(standings.verdict(summary, values.by)), *summary.caveats, *saved]))
