"""Each fold's results and how they were got: all that a finished evaluation is made from."""

import math
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

import numpy as np

from mda_jax.errors import InputError
from mda_jax.evaluation.comparisons import Results
from mda_jax.evaluation.experiment import Experiment
from mda_jax.evaluation.leaks import SUPPLIED_WARNING
from mda_jax.evaluation.plan import result_name
from mda_jax.evaluation.protocol import Protocol
from mda_jax.evaluation.splits.registry import SPLITS
from mda_jax.evaluation.views import FoldResult
from mda_jax.grids import Point
from mda_jax.runs import Run

LEAK_WARNING = "Held-out pairs were visible to the features (all_known): these figures only reproduce published ones."
_FUNCTIONS_WARNING = "Your own functions saw only the training pairs, so the comparison is unfair to them."
FILE = "results.json"
_FORMAT_1 = "This run was made by mda_jax 0.1.0, which had no novel view and kept too little to test differences."


@dataclass(frozen=True)
class Record:
    results: Results
    data: str
    protocol: Protocol
    seed: int
    warnings: tuple[str, ...]  # Why the figures may be too good.
    caveats: tuple[str, ...]  # What the data lacked.
    chosen_settings: dict[str, list[Point]]  # Of each tuned model, by fold.
    first_names: dict[str, str] = field(default_factory=dict)  # Before a join renamed any model.
    is_format_1: bool = False

    def first_name(self, model: str) -> str:
        return self.first_names.get(model, model)

    @classmethod
    def of(cls, results: Results, experiment: Experiment) -> Self:
        data, protocol = experiment.data, experiment.protocol
        warnings = [LEAK_WARNING] if protocol.leaks else []
        if protocol.leaks and any(model.build().on_host for model in experiment.models):
            warnings.append(_FUNCTIONS_WARNING)
        if data.annotations.has_supplied_similarity:
            warnings.append(SUPPLIED_WARNING)
        chosen = {name: [_plain(own.point) for own in folds.values()] for name, folds in experiment.choices.items()}
        return cls(results, data.release, protocol, experiment.seed, tuple(warnings), data.caveats, chosen)

    def to_json(self) -> dict[str, Any]:
        results = {name: [fold._asdict() for fold in folds] for name, folds in self.results.items()}
        return vars(self) | {"results": results, "protocol": asdict(self.protocol)}

    @classmethod
    def load(cls, folder: str | os.PathLike[str]) -> Self:
        run = Run(folder, "demo")
        if (task := run.manifest["config"].get("task")) not in ("evaluate", "score"):
            raise InputError(f"{run.path} is a run of task={task}. Give one of task=evaluate or task=score.")
        saved = _from_format_1(run) if run.version == 1 else run.json(FILE)
        saved["results"] = {name: [FoldResult(**fold) for fold in folds] for name, folds in saved["results"].items()}
        saved |= {key: tuple(saved[key]) for key in ("warnings", "caveats")}
        if (split := saved["protocol"]["split"]) not in SPLITS:
            raise InputError(f"{run.path} has your own split {split!r}. Register that in Python, and open it there.")
        saved["protocol"] = Protocol.from_dict(saved["protocol"])
        return cls(**saved)


def _plain(value: Any) -> Any:
    """A grid for a user's function may hold any object, and JSON may not."""
    if isinstance(value, dict):
        return {str(key): _plain(own) for key, own in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    value = value.item() if isinstance(value, np.generic) else value
    is_plain = math.isfinite(value) if isinstance(value, float) else isinstance(value, str | int | None)
    return value if is_plain else repr(value)


def _from_format_1(run: Run) -> dict[str, Any]:
    """It kept the folds only among its jobs, and a split is known only by the files that it was made from."""
    summary, config = run.json("metrics.json"), run.manifest["config"]
    if config["task"] == "score":
        raise InputError(f"mda_jax 0.1.0 did not keep the folds of outside scores in {run.path}. Score them again.")

    def fold(name: str) -> dict[str, Any]:
        job = run.job(name)
        split = f"format 1: {sorted(run.manifest['inputs'].values())} {config['data']}"
        return job | {"resampled": {"ranking": job["resampled"]}, "precisions": {}, "split": split}

    fold_ids = Protocol.from_dict(summary["protocol"]).fold_ids
    return {
        "results": {
            model: [fold(result_name("", 0, index, which)) for which in fold_ids]
            for index, model in enumerate(summary["models"])
        },
        "data": summary["data"],
        "protocol": summary["protocol"],
        "seed": config["seed"],
        "warnings": [summary["warning"]] if "warning" in summary else [],
        "caveats": [_FORMAT_1],
        "chosen_settings": {},
        "is_format_1": True,
    }


def join(records: Mapping[str, Record]) -> Record:
    """One record of all the models. The keys name the runs, in messages and where two models have one name."""
    (first_label, first), *others = records.items()
    for label, other in others:
        if difference := _difference(first, other):
            raise InputError(f"{first_label} and {label} cannot be compared: {difference}")
    if len({own.protocol.diseases for own in records.values()}) > 1:
        records = {label: _without_named_diseases(own) for label, own in records.items()}
        first = records[first_label]

    distinct: list[tuple[str, Sequence[FoldResult], str]] = []
    for label, record in records.items():
        for model, folds in record.results.items():
            is_repeat = any(
                record.first_name(model) == records[other_label].first_name(other) and folds == other_folds
                for other, other_folds, other_label in distinct
            )
            if model != "popularity" and not is_repeat:
                distinct.append((model, folds, label))

    results: dict[str, Sequence[FoldResult]] = {}
    chosen, first_names, counts = {}, {}, Counter(model for model, _, _ in distinct)
    for model, folds, label in distinct:
        name = model if counts[model] == 1 else f"{model} ({label})"
        while name in results:
            name += f" ({label})"
        results[name], first_names[name] = folds, records[label].first_name(model)
        if model in records[label].chosen_settings:
            chosen[name] = records[label].chosen_settings[model]
    return replace(
        first,
        results=results | {"popularity": first.results["popularity"]},
        warnings=tuple(dict.fromkeys(text for own in records.values() for text in own.warnings)),
        caveats=tuple(dict.fromkeys(text for own in records.values() for text in own.caveats)),
        chosen_settings=chosen,
        first_names=first_names,
    )


def _difference(first: Record, second: Record) -> str:
    """Why two evaluations are not of the same test; empty if they are."""
    if first.is_format_1 != second.is_format_1:
        return "one was made by mda_jax 0.1.0, whose splits cannot be checked against today's. Run that one again."
    keys = "split", "features", "folds", "repeats", "cut", "inner"
    settings = {f"protocol.{key}": [getattr(own.protocol, key) for own in (first, second)] for key in keys}
    for key, (ours, theirs) in (settings | {"seed": [first.seed, second.seed]}).items():
        if ours != theirs:
            return f"{key} is {ours!r} in one and {theirs!r} in the other. Run one again with the other's value."
    if len({tuple(fold.split for fold in own.results["popularity"]) for own in (first, second)}) > 1:
        return (
            f"their data ({first.data}; {second.data}) differ in names, order, reports or annotations. "
            "Run one again with the other's data settings and files."
        )
    return ""


def _without_named_diseases(record: Record) -> Record:
    def stripped(fold: FoldResult) -> FoldResult:
        metrics = {view: own for view, own in fold.metrics.items() if view != "diseases"}
        return fold._replace(metrics=metrics, diseases={})

    results = {name: list(map(stripped, folds)) for name, folds in record.results.items()}
    return replace(record, results=results, protocol=replace(record.protocol, diseases=()))
