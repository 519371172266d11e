"""A paragraph for a paper's methods, with the versions and the data's credits."""

from mda_jax.analysis.prediction import Prediction
from mda_jax.data.time import cut_in_words
from mda_jax.readers.tables import resource_rows
from mda_jax.runs import package_versions


def methods(prediction: Prediction) -> str:
    """How a run's default shortlists were made."""
    data, versions = prediction.data, prediction.versions or package_versions()
    databases = " or ".join(prediction.literature)
    used = [credit for name, _, _, credit in resource_rows("public_files.tsv") if name in data.account.hashes]
    if "data.mesh" not in data.account.hashes and any(own.startswith("D") for own in data.annotations.descriptors):
        used.append("MeSH 2024 (U.S. National Library of Medicine)")
    sentences = [
        f"Candidate miRNAs were ranked with mda_jax {versions.get('mda_jax', '')} (model {prediction.model}; "
        f"Python {versions['python']}, JAX {versions.get('jax', '')}), trained on {data.known.sum():,} associations "
        f"between {len(data.mirnas):,} miRNA names and {len(data.diseases):,} disease names from {data.coverage}.",
        "Loci of one miRNA, and synonyms of one disease, were counted once.",
        "A pair was not considered new if it was reported for the disease, a narrower form or a parent disease"
        + (f", or was listed by {databases}." if databases else "."),
    ]
    if prediction.chances is not None and (record := prediction.track_record):
        sentences.append(
            "Each candidate's chance of being reported within two years was calibrated by logistic regression, on a "
            f"model trained up to {cut_in_words(record.cut)} and the reports of the next {record.years:.1f} years. "
            f"In that period a top 20 held {record.overall.score:.2f} later reports on average, against "
            f"{record.overall.popularity:.2f} for ranking by popularity and {record.overall.chance:.2f} at random."
        )
    return " ".join([*sentences, *([f"Data: {'; '.join(dict.fromkeys(used))}."] if used else [])])
