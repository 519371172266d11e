"""Host-side work on every core. NumPy, SciPy, gensim and XLA all release the interpreter's lock."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def thread_map(
    function: Callable[[Item], Result], items: Iterable[Item], most: int = 64, spare: int = 0
) -> Iterator[Result]:
    """`map` on a thread for each core and `spare` more, but `most` in all.

    Items not yet started are dropped after an error or an interrupt.
    """
    items = list(items)
    workers = min(most, usable_cores() + spare, len(items))
    if workers <= 1:
        yield from map(function, items)
        return
    pool = ThreadPoolExecutor(workers)
    try:
        yield from pool.map(function, items)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
