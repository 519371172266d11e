"""From the scores of pooled miRNAs and diseases back to the data's own names, by counting and not by learning."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from scipy import sparse

from mda_jax.data.dataset import Dataset
from mda_jax.data.identity import best_of_groups
from mda_jax.models.fusion.votes import Side
from mda_jax.nn.training import Array
from mda_jax.similarity.sets import share_any

_PSEUDOCOUNT = 0.5
_GAP_SHARE = 0.2  # Of a table's true cells, those taken to be missing from it.
_SCORE_WEIGHT = 0.3  # The say of a pair's own log-odds beside its twin's evidence; chosen on inner splits.


class Names(NamedTuple):
    rows: Array  # (miRNA names,): each one's miRNA.
    columns: Array  # (disease names,)
    # Added to the log-odds, and never above 0. (2, miRNA names): for a disease with known miRNAs, and with none.
    row_offsets: Array
    is_cold: Array  # (disease names,)
    column_offsets: Array
    # In filling gaps, (miRNA names, disease names): where a name's twin has a pair, how often the name has its pairs.
    twin_rates: Array | None


def describe_names(data: Dataset, forecast: bool) -> Names:
    rows, columns = data.mirna_identity.groups, data.disease_identity.groups
    records, is_cold = data.records, data.novelty.known.sum(axis=0)[columns] == 0
    recency = records.recency()
    usage = _usage(records.mirna, rows, recency)
    if forecast:
        return Names(rows, columns, np.stack([usage] * 2), is_cold, _usage(records.disease, columns, recency), None)
    rates, sides = None, ((data.known, rows), (data.known.T, columns))
    if data.novelty.known.shape != data.shape:
        by_mirna, by_disease = (
            Side(sparse.csr_array(known)).best_relative(share_any(groups[:, None].tolist())) for known, groups in sides
        )
        rates = np.maximum(by_mirna.T, by_disease).astype(np.float16)
    return Names(rows, columns, np.stack([_use_alone(*sides[0]), usage]), is_cold, _use_alone(*sides[1]), rates)


def _usage(names: np.ndarray, groups: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """A later report goes to the name that is usual by then. `names` and `weights` are (reports,)."""
    counts = np.bincount(names, weights, len(groups)) + _PSEUDOCOUNT
    return np.log(counts / best_of_groups(counts, groups)[groups], dtype=np.float32)


def _use_alone(known: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """A pair that is listed under two names is a gap only if both are missing. `known` is (names, partners)."""
    names, partners = np.nonzero(known)
    cells = groups[names] * known.shape[1] + partners
    pairs, pair_of, listings = np.unique(cells, return_inverse=True, return_counts=True)
    alone = np.bincount(names, _GAP_SHARE ** (listings[pair_of] - 1.0), len(groups))
    pooled = np.bincount(pairs // known.shape[1], minlength=len(groups))[groups]
    return np.log((alone + _PSEUDOCOUNT) / (pooled + _PSEUDOCOUNT), dtype=np.float32)


def under_all_names(parts: jax.Array, names: Names, even_odds: jax.Array) -> jax.Array:
    """(parts, miRNAs, diseases) -> the same for every pair of names. A pair at `even_odds` is as likely as not."""
    parts = parts[:, names.rows][:, :, names.columns]
    offsets = names.row_offsets.T[:, names.is_cold.astype(int)] + names.column_offsets
    if names.twin_rates is not None:
        rates = jnp.minimum(names.twin_rates.astype(jnp.float32), 1 - _GAP_SHARE / 2)
        log_odds = parts.sum(axis=0) - even_odds
        as_twin = jnp.log(_GAP_SHARE * rates / (1 - rates)) + _SCORE_WEIGHT * log_odds
        offsets = jnp.maximum(offsets, as_twin - log_odds)
    return parts.at[0].add(offsets)
