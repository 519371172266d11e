"""The sentences that go with a shortlist: what was left out, and how far to trust the rest."""

import numpy as np

from mda_jax.analysis.prediction import BANDS, Hits, Prediction, band_of
from mda_jax.analysis.shortlist import Ranker, Support
from mda_jax.analysis.table import percent
from mda_jax.data.novelty import Status
from mda_jax.data.time import cut_in_words

SUPPORT_WORDS = {True: "supported", False: "not supported", None: "disease not covered"}
_MOSTLY = 0.7
_LEFT_OUT = {
    Status.KNOWN: "already reported under any name",
    Status.NARROWER: "reported for a narrower disease",
    Status.PARENT: "reported for a parent disease",
    Status.VAGUE: "reported under a vaguer miRNA name",
    Status.LISTED: "listed by {databases}",
    Status.UNORDERABLE: "with no miRBase entry of their own",
}


def left_out(ranker: Ranker, statuses: np.ndarray, status: str, remedy: bool = True) -> str:
    """`statuses` are those of every pair that the list could have held."""
    counts = np.bincount(statuses, minlength=len(Status))
    databases = " or ".join(ranker.prediction.literature)
    reasons = [
        f"{counts[own]:,} {words.format(databases=databases)}"
        for own, words in _LEFT_OUT.items()
        if counts[own] and (status == "new" or own == Status.KNOWN)
    ]
    others = (
        " --status=all lists those that are not reported for the disease itself."
        if remedy and len(reasons) > bool(counts[Status.KNOWN])
        else ""
    )
    return f"Left out: {'; '.join(reasons)}.{others}" if reasons else "Nothing is left out."


def standing(ranker: Ranker, disease: int, status: str, remedy: bool = True) -> str:
    """What is known of a disease already."""
    statuses = ranker.statuses(disease)
    # A generic name is never offered where one of its members is known, but is no report itself.
    statuses = np.where((statuses == Status.KNOWN) & ~ranker.known[:, disease], Status.UNORDERABLE, statuses)
    cold = f"It has no known miRNA in {ranker.data.release}, so this list rests on related diseases and popularity. "
    return ("" if ranker.known[:, disease].any() else cold) + left_out(ranker, statuses, status, remedy)


def support_sentence(support: Support, shown: int) -> str:
    if support.base_rate is None:
        return f"{support.source} does not cover this disease."
    return (
        f"{support.source} lists {support.hits} of these {shown}. It lists {support.popularity_hits} of the "
        f"{shown} most popular candidates, and {support.base_rate:.1%} of all candidates."
    )


def expected_hits(chances: np.ndarray) -> str:
    total, count = np.nansum(chances), np.isfinite(chances).sum()
    if count == 1:
        return f"The chance that this new pair is reported within two years is {percent(total)}."
    amount = f"about {total:.{1 if total >= 0.1 else 2}f}" if total >= 0.01 else "under 0.01"
    return f"Expect {amount} of these {count} new pairs to be reported within two years."


def list_notes(ranker: Ranker, disease: int, mirnas: list[int], order: str, status: str) -> list[str]:
    """How many hits to expect of a list, how far it departs from fame, and its support."""
    chances = ranker.chances(disease)[mirnas]
    sentences = [expected_hits(chances)] if np.isfinite(chances).any() else []
    if mirnas:
        shared = len(set(mirnas) & set(ranker.ordered(disease, "popularity", status)[: len(mirnas)].tolist()))
        verdict = "This list is little more than the famous miRNAs: " if shared >= _MOSTLY * len(mirnas) else ""
        sentences.append(f"{verdict}{shared} of these {len(mirnas)} would be listed by counting alone.")
    sentences += mentioned(ranker, disease, mirnas)
    sentences.append(track_record(ranker.prediction, order, int(ranker.known[:, disease].sum())))
    return sentences + [support_sentence(own, len(mirnas)) for own in ranker.support(disease, mirnas, status)]


def mentioned(ranker: Ranker, disease: int, mirnas: list[int]) -> list[str]:
    """A paper on several miRNAs may be filed under only some of them."""
    pmids = ranker.mentions(disease)
    named = [f"{ranker.mirna_names[mirna]} (PMID {pmids[mirna]})" for mirna in mirnas if mirna in pmids]
    warning = "Read first: a report on this disease that is filed under another miRNA names"
    return [f"{warning} {'; '.join(named)}."] if named else []


def band_hits(prediction: Prediction, n_known: int) -> Hits | None:
    """The track record of the diseases with about as many known miRNAs."""
    record = prediction.track_record
    return record.by_band[band_of(n_known)] if record and record.by_band and n_known else None


def track_record(prediction: Prediction, order: str, n_known: int | None = None) -> str:
    """How such lists fared in the past, for diseases with about `n_known` miRNAs, or for all."""
    record = prediction.track_record
    if record is None:
        return "No chance or track record is given: that needs data with PMIDs or years, and predict.backtest."
    if not record.by_band and (order != "score" or n_known == 0):
        return "This run has no track record for such a list. Train again to measure one."
    if n_known == 0:
        return (
            "No list has been tested for a disease with no known miRNA. Its chances are those of the most popular "
            "miRNAs in all such diseases, few of which gained any."
        )
    hits, which = record.overall, "diseases"
    if n_known and record.by_band:
        band = band_of(n_known)
        span = f"{BANDS[band]} to {BANDS[band + 1] - 1}" if band + 1 < len(BANDS) else f"over {BANDS[band] - 1}"
        hits, which = record.by_band[band], f"diseases with {span} known miRNAs"
    if not hits.diseases:
        return f"There were no {which} up to {cut_in_words(record.cut)}, so such lists have no track record."
    period = f"in the next {record.years:.1f} years" if record.years else "later"
    return (
        f"Track record: trained up to {cut_in_words(record.cut)}, a top 20 by {order} for the {hits.diseases:,} "
        f"{which} held {getattr(hits, order):.1f} pairs that were reported {period} "
        f"(popularity {hits.popularity:.1f}, at random {hits.chance:.1f})."
    )


def general_notes(prediction: Prediction) -> list[str]:
    """What holds for every answer of a run."""
    data = prediction.data
    meaning = "A chance is that of being published, not of being true: a pair that nobody tests counts as a miss."
    return [
        f"Data: {data.coverage}; model: {prediction.model}. 'New' means that these sources have no report; search "
        "the later literature before you test. Scores only put candidates in order.",
        *([meaning] if prediction.chances is not None else []),
        *data.caveats,
        *(note for source in prediction.evidence for note in source.notes),
    ]
