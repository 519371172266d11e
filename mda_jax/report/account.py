"""What became of the input."""

from typing import Any

from mda_jax.data.dataset import Dataset


def account_detail(data: Dataset) -> dict[str, Any]:
    """What became of the input, in full."""
    account, annotations = data.account, data.annotations
    skipped = sum(map(len, account.skipped.values()))
    n_pairs = int(data.known.sum())
    return {
        "rows_read": account.rows_read,
        "columns": account.columns,
        "pairs": n_pairs,
        "duplicate_rows": max(0, account.rows_read - skipped - n_pairs) if account.columns else 0,
        "skipped_rows": account.skipped,
        "spellings_merged": account.respelled,
        "mirnas_without_annotation": [
            name for name, info in zip(data.mirnas, annotations.mirnas, strict=True) if not info.loci
        ],
        "diseases_without_mesh": [
            name for name, own in zip(data.diseases, annotations.descriptors, strict=True) if not own
        ],
        "mesh": {name: own for name, own in zip(data.diseases, annotations.descriptors, strict=True) if own},
        "notes": account.notes,
    }


def account_in_words(data: Dataset) -> list[str]:
    detail = account_detail(data)
    skipped = [f"{len(rows):,} skipped ({reason})" for reason, rows in detail["skipped_rows"].items()]
    counts = [
        f"{detail['rows_read']:,} rows read",
        f"{detail['duplicate_rows']:,} duplicates of a pair",
        *skipped,
    ]
    if detail["spellings_merged"]:
        counts.append(f"{len(detail['spellings_merged']):,} spellings merged")
    columns = ", ".join(f"{role} = {column}" for role, column in detail["columns"].items())
    return [
        f"{data} ({', '.join(counts)}).",
        *([f"Columns: {columns}."] if columns else []),
        f"Without annotation: {len(detail['mirnas_without_annotation']):,} miRNAs, "
        f"{len(detail['diseases_without_mesh']):,} diseases.",
        *detail["notes"],
    ]
