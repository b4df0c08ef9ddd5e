"""Redis without the rest of a stack, for tests and benchmarks."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

from . import lifecycle, redis_servers
from .stack import Stack
from .supervisor import Supervisor


@contextlib.contextmanager
def temporary_redis(topology: str = "single") -> Iterator[Stack]:
    with tempfile.TemporaryDirectory(prefix="doorbuster-") as folder:
        stack = Stack(Path(folder), settings={"REDIS_TOPOLOGY": topology})
        try:
            start_redis(stack)
            yield stack
        finally:
            lifecycle.down(stack)


def start_redis(stack: Stack) -> None:
    servers = redis_servers.programs(stack)
    Supervisor(stack).boot(servers)
    Supervisor(stack).start(servers)
