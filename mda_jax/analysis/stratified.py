"""An exact test of over-representation that compares each miRNA only with others that are about as well studied."""

import math

import numpy as np

_WIDEST_RATIO, _SMALLEST_STRATUM = 1.2, 4


def strata_of(fame: np.ndarray) -> np.ndarray:
    """(items,): a number for each run of nearly equal counts."""
    values, value_of, counts = np.unique(-fame, return_inverse=True, return_counts=True)
    starts, first, size = [], -values[0], 0
    for value, count in zip(-values, counts, strict=True):
        starts.append(size >= _SMALLEST_STRATUM and value * _WIDEST_RATIO < first)
        first, size = (value, count) if starts[-1] else (first, size + count)
    return np.cumsum(starts)[value_of]


def stratified_test(members: np.ndarray, chosen: np.ndarray, strata: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each set in `members` (sets, items): the hits expected, and the chance of at least as many as there are.

    The list `chosen` (items,) is redrawn within each stratum, so its hits are a sum of hypergeometric counts.
    """
    log_factorial = np.array([math.lgamma(n + 1) for n in range(len(chosen) + 1)])

    def log_choose(n: np.ndarray, k: np.ndarray) -> np.ndarray:
        inside = np.clip(k, 0, n)
        return np.where(k == inside, log_factorial[n] - log_factorial[inside] - log_factorial[n - inside], -np.inf)

    chances, expected = np.ones((len(members), 1)), np.zeros(len(members))
    for stratum in np.unique(strata[chosen]):
        here = strata == stratum
        size, drawn, sizes = here.sum(), chosen[here].sum(), members[:, here].sum(axis=1, keepdims=True)
        hits = np.arange(min(drawn, sizes.max()) + 1)
        own = np.exp(log_choose(sizes, hits) + log_choose(size - sizes, drawn - hits) - log_choose(size, drawn))
        summed = np.zeros((len(members), chances.shape[1] + hits[-1]))
        for count in hits:
            summed[:, count : count + chances.shape[1]] += own[:, count, None] * chances
        chances, expected = summed, expected + sizes[:, 0] * drawn / size
    at_least = np.arange(chances.shape[1]) >= members[:, chosen].sum(axis=1, keepdims=True)
    return expected, np.minimum(1, (chances * at_least).sum(axis=1))


def false_discovery_rates(p: np.ndarray) -> np.ndarray:
    """Benjamini and Hochberg's. SciPy's own takes a second to import."""
    falling, rates = np.argsort(-p), np.empty(len(p))
    rates[falling] = np.minimum.accumulate(p[falling] * len(p) / np.arange(len(p), 0, -1))
    return rates
