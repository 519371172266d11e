"""Figures of a shortlist and of its enrichment."""

import os
from collections.abc import Sequence

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from mda_jax.analysis.answers import Shortlist
from mda_jax.analysis.enrichment import Term
from mda_jax.errors import InputError
from mda_jax.report.drawing import STYLE, save

_TERMS_SHOWN, _MOST_BARS = 20, 200


@matplotlib.rc_context(STYLE)
def plot_shortlist(shortlist: Shortlist, path: str | os.PathLike[str]) -> None:
    """Each candidate's chance or, without dates, its score; and beside it the contributions, if the model has any."""
    ranker, candidates = shortlist.ranker, shortlist.candidates
    if not 0 < len(candidates) <= _MOST_BARS:
        raise InputError(f"A figure takes from 1 to {_MOST_BARS} candidates, and this list has {len(candidates)}.")
    parts, places = list(candidates[0].contributions), np.arange(len(candidates))
    figure = Figure((8 if parts else 5.5, 1.7 + 0.21 * len(candidates)), layout="constrained")
    axes, *beside = figure.subplots(1, 1 + bool(parts), sharey=True, squeeze=False)[0]
    if all(own.chance is not None for own in candidates):
        axes.barh(places, [own.chance for own in candidates], color="0.35")
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.set_xlabel("Chance of being reported within two years")
    else:
        axes.barh(places, [own.score for own in candidates], color="0.35")
        axes.set_xlabel("Score")
    names = [
        ranker.mirna_names[own.mirna] if shortlist.by_disease else ranker.disease_names[own.disease]
        for own in candidates
    ]
    axes.set(yticks=places, yticklabels=[name[:45] for name in names], ylim=(len(places) - 0.4, -0.6))
    for reasons in beside:
        values = np.array([[own.contributions[part] for own in candidates] for part in parts])
        for at, part in enumerate(parts):  # Those for a candidate stack to the right, and those against to the left.
            left = np.where(np.sign(values[:at]) == np.sign(values[at]), values[:at], 0).sum(axis=0)
            reasons.barh(places, values[at], left=left, label=part)
        reasons.axvline(0, color="black", linewidth=0.6)
        reasons.set_xlabel("Score above the average candidate's")
        figure.legend(frameon=False, loc="outside lower center", ncols=len(parts))
    figure.suptitle(f"{shortlist.title}\n{ranker.data.coverage}; model {ranker.prediction.model}", wrap=True)
    save(figure, path)


@matplotlib.rc_context(STYLE)
def plot_enrichment(terms: Sequence[Term], title: str, path: str | os.PathLike[str]) -> None:
    shown = terms[:_TERMS_SHOWN][::-1]
    figure = Figure((9, 1.6 + 0.3 * len(shown)), layout="constrained")
    axes = figure.subplots()
    for kind in dict.fromkeys(term.kind for term in terms[:_TERMS_SHOWN]):
        places = [place for place, term in enumerate(shown) if term.kind == kind]
        axes.barh(places, [-np.log10(max(shown[place].fdr, 1e-300)) for place in places], label=kind)
    axes.axvline(-np.log10(0.05), color="0.3", linestyle="--", label="FDR 0.05")
    labels = [f"{term.name[:50]} ({term.in_shortlist}/{term.in_background})" for term in shown]
    axes.set(xlabel="-log10 FDR", yticks=range(len(shown)), yticklabels=labels)
    figure.legend(frameon=False, loc="outside lower center", ncols=5)
    figure.suptitle(title)
    save(figure, path)
