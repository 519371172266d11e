"""Results as titled tables of text, for the terminal and the page alike."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from mda_jax.data.dataset import Dataset

_VIEWS = {
    "balanced": "Balanced: the held-out pairs and as many unknown ones",
    "unbalanced": "Unbalanced: the held-out pairs and all the fold's unknown ones",
    "ranking": "Ranking: every candidate pair, as a user would meet them",
    "diseases": "The named diseases, each ranked alone",
}
_RECALLS_SHOWN = ("recall@30",)
_SPLITS = {
    "pairs": "Known pairs and unknown cells were dealt into {folds} folds, and each fold was held out in turn.",
    "new_diseases": "Diseases were dealt into {folds} folds, and each fold lost all its pairs in turn.",
    "new_mirnas": "miRNAs were dealt into {folds} folds, and each fold lost all its pairs in turn.",
    "time": "Models saw the reports up to {cut} and were tested on the pairs first reported later.",
    "huang2019": "Models saw HMDD v2.0 and were tested on the later discoveries listed by Huang et al. 2019.",
}


class TextTable(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str = ""


def figure(metric: str, value: float, sign: str = "") -> str:
    return f"{value:{sign}.0f}" if metric == "hits20" else f"{value:{sign}.3f}"


def mean_and_spread(metric: str, entry: Mapping[str, Any] | None) -> str:
    if entry is None:
        return ""
    spread = f" ± {figure(metric, entry['std'])}" if len(entry["folds"]) > 1 else ""
    return figure(metric, entry["mean"]) + spread


def protocol_in_words(summary: Mapping[str, Any]) -> list[str]:
    protocol = summary["protocol"]
    sentences = [f"Data: {summary['data']}.", _SPLITS[protocol["split"]].format(**protocol)]
    if protocol["inner"]:
        sentences.append(
            "This was done inside the first fold's training pairs, so these figures are for choosing settings."
        )
    if protocol["repeats"] > 1:
        sentences.append(f"All this was repeated {protocol['repeats']} times.")
    return [
        *sentences,
        summary.get("warning", "Every feature was rebuilt from the training pairs alone."),
        "Popularity only counts each miRNA's and disease's pairs: a model is of use where it beats that.",
    ]


def evaluation_tables(summary: Mapping[str, Any], *, in_full: bool = False) -> list[TextTable]:
    """`in_full` adds every recall and every named disease."""
    models, tables = summary["models"], []
    for view, title in _VIEWS.items():
        metrics = dict.fromkeys(metric for views in models.values() for metric in views.get(view, ()))
        rows = [
            [metric, *(mean_and_spread(metric, views[view].get(metric)) for views in models.values())]
            for metric in metrics
            if in_full or not metric.startswith("recall@") or metric in _RECALLS_SHOWN
        ]
        tables.append(TextTable(title, ["", *models], rows))
    leads = [
        [
            name,
            *(
                f"{figure(m, own['difference'], '+')} ({figure(m, own['low'])} to {figure(m, own['high'])})"
                for m, own in lead.items()
            ),
        ]
        for name, lead in summary["versus_popularity"].items()
    ]
    tables.append(
        TextTable(
            "Lead over popularity in ranking (95% interval over diseases)",
            ["", "aupr", "map", "hits20"],
            leads,
        )
    )
    tests = [
        [
            " - ".join(test["models"]),
            test["metric"],
            f"{test['difference']:+.3f}",
            "" if test["p"] is None else f"{test['p']:.2g}",
        ]
        for test in summary["paired_t_tests"]
        if in_full or "popularity" in test["models"]
    ]
    tables.append(TextTable("Paired t-tests over the named diseases", ["", "metric", "difference", "p"], tests))
    per_disease = summary["per_disease"]
    for metric in ("auroc", "aupr") if in_full else ():
        rows = [
            [disease, *(mean_and_spread(metric, own[disease][metric]) for own in per_disease.values())]
            for disease in per_disease["popularity"]
        ]
        tables.append(TextTable(f"{metric} of each named disease", ["", *per_disease], rows))
    return [table._replace(caption=summary.get("warning", "")) for table in tables if table.rows]


def sweep_table(points: Sequence[Mapping[str, Any]], metric: str) -> TextTable:
    """One row for each point and model: the chosen metric and the usual ones."""
    shown = [name.split(".") for name in dict.fromkeys([metric, "balanced.auroc", "unbalanced.aupr", "ranking.map"])]
    rows, popularity = [], set()
    for point in points:
        for model, views in point["models"].items():
            figures = tuple(mean_and_spread(name, views.get(view, {}).get(name)) for view, name in shown)
            leak = "visible" if "warning" in point else "hidden"
            if model != "popularity" or (figures, leak) not in popularity:  # It seldom depends on the point.
                rows.append([*map(str, point["settings"].values()), model, leak, *figures])
            if model == "popularity":
                popularity.add((figures, leak))
    warning = next((point["warning"] for point in points if "warning" in point), "")
    header = [*points[0]["settings"], "model", "held-out pairs", *map(" ".join, shown)]
    return TextTable("Sweep", header, rows, warning)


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
