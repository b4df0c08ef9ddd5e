"""A connection is an open file, and a process may start with leave for only 1,024."""

import contextlib
import resource

SPARE_FILES = 256


def allow_open_files(wanted: int) -> int:
    """Raise this process's limit towards `wanted`, and return what it then is."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft < wanted:
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard))
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]
