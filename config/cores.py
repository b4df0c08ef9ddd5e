"""How many cores this process may really use, and which of them a worker gets."""

import contextlib
import math
import os
from collections.abc import Iterator
from pathlib import Path


def usable_cores(cgroups: Path = Path("/sys/fs/cgroup"), membership: Path = Path("/proc/self/cgroup")) -> int:
    """The cores it may run on, or its container's CPU limit if that is less. `os.cpu_count()` sees neither."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([cores, *(math.ceil(limit) for limit in _limits(cgroups, membership))])


def core_for_a_worker(workers: int, newest_first: list[int | None]) -> int | None:
    """None unless every core gets as many. A node that uses a part of its machine cannot know which part is free."""
    taken = newest_first[: workers - 1]  # Gunicorn is about to retire the rest.
    cores = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
    return min(cores, key=taken.count) if cores and workers % len(cores) == 0 else None


def _limits(cgroups: Path, membership: Path) -> Iterator[float]:
    lines = membership.read_text().splitlines() if membership.exists() else []
    groups = {Path(), *(Path(line.split(":", 2)[2].lstrip("/")) for line in lines)}
    # A limit on any group above ours binds us too.
    for group in groups.union(*(group.parents for group in groups)):
        version_2 = [cgroups / group / "cpu.max"]
        version_1 = [cgroups / "cpu" / group / name for name in ("cpu.cfs_quota_us", "cpu.cfs_period_us")]
        for files in (version_2, version_1):
            with contextlib.suppress(OSError, ValueError):  # No such file, or "max".
                quota, period = (int(word) for file in files for word in file.read_text().split())
                if quota > 0:
                    yield quota / period
