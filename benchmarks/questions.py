"""What `prioritise` and `enrich` are worth, on HMDD v3.2: python benchmarks/questions.py"""

import numpy as np
from absl import app

import mda_jax
from mda_jax.analysis.shortlist import Ranker
from mda_jax.evaluation.protocol import FoldId, Protocol
from mda_jax.readers.downloads import fetch_recorded

TOP, LISTS = 20, 100


def screens(prediction):
    """Each cancer's list in dbDEMC is the screen; a hit is a pair that the extract of v4.0 adds."""
    data, ranker = prediction.data, Ranker(prediction)
    split = Protocol(split="next_release").make_split(data, 0, FoldId(), mda_jax.load_dataset("hmdd40_subset"))
    found, listed = (
        data.novelty.pooled(split.positives),
        mda_jax.load_dataset(fetch_recorded("evidence/dbdemc.txt", {})),
    )
    counts = np.zeros(4)
    for column, name in enumerate(listed.diseases):
        if columns := data.disease_identity.columns_meant(name):
            rows = mda_jax.prioritise(prediction, name, np.array(listed.mirnas)[listed.known[:, column]].tolist()).rows
            offered = dict.fromkeys(row["mirna"] for row in rows if row["chance"] is not None)
            mirnas = np.array(list(map(ranker.mirna_names.index, offered)), int)
            hits = found[mirnas, data.disease_identity.groups[columns[0]]]
            popular = hits[np.argsort(-ranker.degrees[mirnas], kind="stable")]
            counts += 1, hits[:TOP].sum(), popular[:TOP].sum(), hits.sum() * min(1, TOP / max(1, len(hits)))
    print("{:.0f} screens: {:.0f} hits in prioritise's top 20s, {:.0f} by popularity, {:.1f} unordered".format(*counts))


def false_alarms(prediction):
    """Each miRNA of a disease's top 20 is swapped for one of the ten that are nearest to it in fame."""
    ranker, rng = Ranker(prediction), np.random.default_rng(0)
    by_fame = np.argsort(-ranker.degrees, kind="stable")
    alarms = 0
    for disease in rng.choice(len(ranker.columns), LISTS):
        places = np.argsort(by_fame)[ranker.ordered(disease, "score")[:TOP]]
        swapped = by_fame[np.clip(places + rng.integers(-5, 6, len(places)), 0, len(by_fame) - 1)]
        terms = mda_jax.enrich(prediction, mirnas=[ranker.mirna_names[mirna] for mirna in swapped]).terms
        alarms += any(term.fdr < 0.05 for term in terms)
    print(f"{alarms} of {LISTS} random lists matched in fame have a set at FDR 0.05")


def main(_):
    # The outside databases are left out: miRCancer reaches into the years of the test.
    prediction = mda_jax.fit(mda_jax.load_dataset("hmdd32_full"), settings={"predict.databases": ()})
    screens(prediction)
    false_alarms(prediction)


if __name__ == "__main__":
    app.run(main)
