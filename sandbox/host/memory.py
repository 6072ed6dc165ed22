"""How much memory a child of a fork server has to itself.

The kernel's exact count is closed to an ordinary user, since the child cannot be traced.
"""

import os


def private_bytes(pid: int) -> int:
    """An estimate on the high side: each page fault is taken to have copied one shared page."""
    with open(f"/proc/{pid}/stat", "rb") as stat:
        fields = stat.read().rpartition(b")")[2].split()
    parent, faults = int(fields[1]), int(fields[7])
    shared = max(_anonymous_pages(parent) - faults, 0)
    return max(_anonymous_pages(pid) - shared, 0) * os.sysconf("SC_PAGE_SIZE")


def _anonymous_pages(pid: int) -> int:
    with open(f"/proc/{pid}/statm", "rb") as statm:
        _, resident, of_files, *_ = map(int, statm.read().split())
    return resident - of_files
