"""Spread work that releases the GIL over the processors."""

import math
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path, PurePosixPath


def processors() -> int:
    """How many processors this process may use, within its container's quota."""
    return math.ceil(min(os.process_cpu_count() or 1, _quota()))


@cache
def _quota(root: Path = Path("/")) -> float:
    """The least CPU quota of the process's control group and those above it, on Linux."""
    groups = (line.split(":", 2) for line in _read(root / "proc/self/cgroup").splitlines())
    quotas = [math.inf]
    for _, controllers, name in groups:
        # Version 2 names no controller. In a container only the top of the path may be mounted.
        if not controllers or "cpu" in controllers.split(","):
            group = PurePosixPath(name.lstrip("/"))
            folders = (root / "sys/fs/cgroup" / controllers / up for up in (group, *group.parents))
            quotas += map(_quota_of, folders)
    return min(quotas)


def _quota_of(group: Path) -> float:
    files = ("cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
    match " ".join(_read(group / file) for file in files).split():
        case [quota, period] if quota.isdecimal():
            return int(quota) / int(period)
    return math.inf


def _read(path: Path) -> str:
    try:
        return path.read_text("utf-8", "surrogateescape")
    except OSError:
        return ""


def in_parts[Result](
    work: Callable[[slice], Result], count: int, step: int, threads: int
) -> list[Result]:
    """Call `work` on each `step` of `count` items, in up to `threads` threads if there are many."""
    parts = [slice(start, min(start + step, count)) for start in range(0, count, step)]
    if len(parts) < 3 or min(threads, processors()) == 1:
        return list(map(work, parts))
    with ThreadPoolExecutor(min(threads, processors())) as pool:
        return list(pool.map(work, parts))
