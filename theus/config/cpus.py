"""How many processors this process may really use. A container sees more than it is given."""

import math
import os
from collections.abc import Iterator


def default_jobs() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    visible = len(affinity(0)) if affinity else os.cpu_count() or 1
    return min(visible, cgroup_limit() or visible)


def cgroup_limit(
    membership: str = "/proc/self/cgroup", mount: str = "/sys/fs/cgroup"
) -> int | None:
    """The tightest CPU quota on this process's cgroups and their ancestors, rounded up."""
    limits = map(_quota, _cgroup_folders(membership, mount))
    return min(filter(None, limits), default=None)


def _cgroup_folders(membership: str, mount: str) -> Iterator[str]:
    for line in _read(membership).splitlines():
        controllers, _, path = line.partition(":")[2].partition(":")
        # Version 2 has one tree and names no controller.
        if not controllers or "cpu" in controllers.split(","):
            parts = path.split("/")
            base = os.path.join(mount, "cpu") if controllers else mount
            yield from (os.path.join(base, *parts[: end + 1]) for end in range(len(parts)))


def _quota(folder: str) -> int | None:
    names = ("cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
    words = " ".join(_read(os.path.join(folder, name)) for name in names).split()
    # "No limit" is written `max` or `-1`.
    if len(words) != 2 or not all(word.isdecimal() and int(word) for word in words):
        return None
    return math.ceil(int(words[0]) / int(words[1]))


def _read(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.read())
    except OSError:
        return ""
