"""The sentences that go with a shortlist: what was left out, and how far to trust the rest."""

import numpy as np

from mda_jax.analysis.prediction import Prediction
from mda_jax.analysis.shortlist import Ranker, Support
from mda_jax.data.novelty import Status
from mda_jax.data.time import cut_in_words

_LEFT_OUT = {
    Status.KNOWN: "already reported under any name",
    Status.NARROWER: "reported for a narrower disease",
    Status.PARENT: "reported for a parent disease",
    Status.VAGUE: "reported under a vaguer miRNA name",
    Status.LISTED: "listed by {databases}",
    Status.UNORDERABLE: "with no miRBase entry of their own",
}


def left_out(ranker: Ranker, statuses: np.ndarray, status: str) -> str:
    """`statuses` are those of every pair that the list could have held."""
    counts = np.bincount(statuses, minlength=len(Status))
    databases = " or ".join(source.name for source in ranker.prediction.evidence if source.is_literature)
    reasons = [
        f"{counts[own]:,} {words.format(databases=databases)}"
        for own, words in _LEFT_OUT.items()
        if counts[own] and (status == "new" or own == Status.KNOWN)
    ]
    others = (
        " --status=all lists those that are not reported for the disease itself."
        if len(reasons) > bool(counts[Status.KNOWN])
        else ""
    )
    return f"Left out: {'; '.join(reasons)}.{others}" if reasons else "Nothing is left out."


def standing(ranker: Ranker, disease: int, status: str) -> str:
    """What is known of a disease already."""
    cold = f"It has no known miRNA in {ranker.data.release}, so this list rests on related diseases and popularity. "
    return ("" if ranker.known[:, disease].any() else cold) + left_out(ranker, ranker.statuses(disease), status)


def support_sentence(support: Support, shown: int) -> str:
    if support.base_rate is None:
        return f"{support.source} does not cover this disease."
    return (
        f"{support.source} lists {support.hits} of these {shown}. It lists {support.popularity_hits} of the "
        f"{shown} most popular candidates, and {support.base_rate:.1%} of all candidates."
    )


def general_notes(prediction: Prediction, order: str | None) -> list[str]:
    """What holds for every answer of a run; with an `order`, also how such lists fared in the past."""
    data = prediction.data
    notes = [
        f"Data: {data.coverage}; model: {prediction.model}. 'New' means that these sources have no report; search "
        "the later literature before you test. Scores put candidates in order; they are not probabilities.",
        *data.caveats,
        *(note for source in prediction.evidence for note in source.notes),
    ]
    record = prediction.track_record
    if order and record:
        notes.append(
            f"Track record: trained on reports up to {cut_in_words(record.cut)}, {getattr(record, order):.1f} of a top "
            f"20 by {order} were reported later (popularity {record.popularity:.1f}, chance {record.chance:.1f}), "
            f"averaged over the {record.diseases} of {record.all_diseases} diseases that gained any miRNA."
        )
    elif order:
        notes.append("No track record was measured: that needs data with PMIDs or years, and predict.backtest.")
    return notes
