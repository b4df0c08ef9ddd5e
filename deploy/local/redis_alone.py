"""Redis without the rest of a stack, for tests and benchmarks."""

import contextlib
from collections.abc import Iterator

from . import lifecycle, redis_servers
from .stack import Stack
from .supervisor import Supervisor


@contextlib.contextmanager
def temporary_redis(topology: str = "single") -> Iterator[Stack]:
    with lifecycle.temporary() as stack:
        stack.settings = {"REDIS_TOPOLOGY": topology}
        start_redis(stack)
        yield stack


def start_redis(stack: Stack) -> None:
    servers = redis_servers.programs(stack)
    Supervisor(stack).boot(servers)
    Supervisor(stack).start(servers)
