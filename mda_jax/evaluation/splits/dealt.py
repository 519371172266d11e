"""Cross-validation: pairs, diseases or miRNAs dealt into folds."""

import numpy as np

from mda_jax.data.dataset import Dataset
from mda_jax.errors import InputError
from mda_jax.evaluation.splits.contract import Request, Split, SplitDefinition, hide

_FEWEST_PAIRS_A_FOLD = 2


def _drawn(count: int, request: Request) -> np.ndarray:
    """(count,) bool: the items that fall in the requested fold."""
    folds = np.tile(np.arange(request.folds, dtype=np.int16), count // request.folds + 1)[:count]
    return request.rng.permutation(folds) == request.fold


def _pairs(data: Dataset, request: Request) -> Split:
    n_known = int(data.known.sum())
    if n_known < _FEWEST_PAIRS_A_FOLD * request.folds:
        raise InputError(f"{data} has too few pairs for {request.folds} folds. Add data, or lower protocol.folds.")
    held_out = np.empty(data.shape, bool)
    held_out[data.known] = _drawn(n_known, request)
    held_out[~data.known] = _drawn(data.known.size - n_known, request)
    return hide(data, held_out)


def _drawn_groups(data: Dataset, groups: np.ndarray, kind: str, request: Request) -> np.ndarray:
    """(entities,) bool, alike for the names of one thing."""
    if groups.max() + 1 < request.folds:
        raise InputError(
            f"{data} has only {groups.max() + 1} distinct {kind} for {request.folds} folds. "
            "Lower protocol.folds, or use protocol.split=pairs."
        )
    return _drawn(groups.max() + 1, request)[groups]


def _new_diseases(data: Dataset, request: Request) -> Split:
    held_out = np.broadcast_to(_drawn_groups(data, data.disease_identity.groups, "diseases", request), data.shape)
    return hide(data, held_out, lambda train: held_out & train.known.any(axis=1, keepdims=True))


def _new_mirnas(data: Dataset, request: Request) -> Split:
    held_out = np.broadcast_to(_drawn_groups(data, data.mirna_identity.groups, "miRNAs", request)[:, None], data.shape)
    return hide(data, held_out, lambda train: held_out & train.known.any(axis=0))


PAIRS = SplitDefinition(
    "pairs", _pairs, "Known pairs and unknown cells were dealt into {folds} folds, and each fold was held out in turn."
)
NEW_DISEASES = SplitDefinition(
    "new_diseases", _new_diseases, "Diseases were dealt into {folds} folds, and each fold lost all its pairs in turn."
)
NEW_MIRNAS = SplitDefinition(
    "new_mirnas", _new_mirnas, "miRNAs were dealt into {folds} folds, and each fold lost all its pairs in turn."
)
