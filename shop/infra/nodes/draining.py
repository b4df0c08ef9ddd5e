"""Whether this node has been told to stop."""

import mmap

# The master imports this before it forks, so its workers all see the same byte.
_flag = mmap.mmap(-1, 1)


def begin() -> None:
    _flag[0] = 1


def has_begun() -> bool:
    return bool(_flag[0])
