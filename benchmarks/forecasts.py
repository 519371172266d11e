"""How far the forecasts can be trusted: python benchmarks/forecasts.py --plot=docs/reliability.png

All on HMDD v3.2, in the `novel` view: fusion under coarse dates, the chances' calibration, and the specific lists.
"""

from dataclasses import replace

import numpy as np
from absl import app, flags
from matplotlib.figure import Figure

import mda_jax
from mda_jax.analysis.chance import HORIZON
from mda_jax.analysis.prediction import BANDS, band_of
from mda_jax.analysis.shortlist import ORDERS, Ranker
from mda_jax.data.time import cut_time
from mda_jax.evaluation.protocol import FoldId, Protocol

PLOT = flags.DEFINE_string("plot", "", "Where to write the reliability plot.")
MORE = flags.DEFINE_list("more", [], "Other dated tables to forecast.")
CUT, CUTS, TOP = 28_000_000, (24_000_000, 26_000_000, 28_000_000), 20


def coarsened(data, cut, periods):
    """The reports up to `cut` get one of `periods` dates, in equal shares; the later ones get one more."""
    times = data.records.time
    edges = np.quantile(times[times <= cut_time(cut)], np.arange(1, periods + 1) / periods)
    years = 2001 + np.searchsorted(edges, times)
    return replace(data, records=data.records._replace(year=years, pmid=0 * years))


def against_the_better_baseline(label, data, **protocol):
    result = mda_jax.cross_validate(data, ["fusion", "recent"], split="time", **protocol)
    ratios = [
        result.mean("fusion", metric) / max(result.mean(name, metric) for name in ("recent", "popularity"))
        for metric in ("novel.aupr", "novel.hits20")
    ]
    print(f"{label}: aupr {ratios[0]:.2f}, hits20 {ratios[1]:.2f}", flush=True)


def earlier_lists(data):
    """For each order, the pairs in the top lists made at the cut. Also their chances, outcomes and bands."""
    split = Protocol(split="time", cut=CUT).make_split(data, 0, FoldId())
    ranker = Ranker(mda_jax.fit(split.train, settings={"predict.databases": ()}))
    listed = {order: np.zeros(ranker.known.shape, bool) for order in ORDERS}
    for order, marked in listed.items():
        for disease in range(marked.shape[1]):
            marked[ranker.ordered(disease, order)[:TOP], disease] = True
    chances = np.array(list(map(ranker.chances, range(len(ranker.columns))))).T
    bands = band_of(ranker.known.sum(axis=0))
    return listed, chances, split.train.novelty.pooled(split.positives), bands


def plot_reliability(chances, found, path):
    bins = np.digitize(chances, [0.01, 0.02, 0.04, 0.08, 0.15, 0.25])
    given, seen, counts = np.array(
        [(chances[bins == at].mean(), found[bins == at].mean(), np.sum(bins == at)) for at in np.unique(bins)]
    ).T
    figure = Figure((4.5, 4.2), layout="constrained")
    axes = figure.subplots()
    axes.plot([0.003, 0.7], [0.003, 0.7], "--", color="0.5")
    axes.errorbar(given, seen, 1.96 * np.sqrt(seen * (1 - seen) / counts), marker="o", capsize=3)
    axes.set(
        xscale="log",
        yscale="log",
        xlabel="Chance given at the cut",
        ylabel="Share reported after it",
        title="Every disease's top 20",
    )
    figure.savefig(path, dpi=110)


def main(_):
    data = mda_jax.load_dataset("hmdd32_full")
    for periods in (1, 2, 3):
        for cut in CUTS:
            against_the_better_baseline(f"{periods} before {cut:,}", coarsened(data, cut, periods), cut=2000 + periods)
    for path in MORE.value:
        against_the_better_baseline(path, mda_jax.load_dataset(path))
    listed, chances, found, bands = earlier_lists(data)
    # The chances are for two years, and the reports after the cut span less.
    years = data.records.time.max() - cut_time(CUT)
    print(
        f"The top lists' chances sum to {chances[listed['score']].sum():.0f} over {HORIZON} years; {years:.2f} follow"
    )
    chances = 1 - (1 - chances) ** (years / HORIZON)
    for band, fewest in enumerate(BANDS):
        expected, seen = (
            np.where(listed["score"], own, 0).sum(axis=0)[bands == band].mean() for own in (chances, found)
        )
        print(f"{np.sum(bands == band)} diseases from {fewest} known miRNAs: {expected:.2f} expected, {seen:.2f} found")
    for order, marked in listed.items():
        counts = marked.sum(axis=1)
        shared = counts @ (counts - 1) / len(bands) / (len(bands) - 1)
        print(f"By {order}: {found[marked].sum()} hits; two diseases' lists share {shared:.1f}")
    if PLOT.value:
        plot_reliability(chances[listed["score"]], found[listed["score"]], PLOT.value)


if __name__ == "__main__":
    app.run(main)
