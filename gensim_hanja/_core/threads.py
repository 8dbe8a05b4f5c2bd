"""Spread work that releases the GIL over the processors."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor


def processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_parts[Result](
    work: Callable[[slice], Result], count: int, step: int, threads: int
) -> list[Result]:
    """Call `work` on each `step` of `count` items, in up to `threads` threads if there are many."""
    parts = [slice(start, min(start + step, count)) for start in range(0, count, step)]
    if len(parts) < 3 or processors() == 1:
        return list(map(work, parts))
    with ThreadPoolExecutor(min(threads, processors())) as pool:
        return list(pool.map(work, parts))
