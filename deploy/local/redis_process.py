"""One Redis server, whatever part it plays."""

from typing import Any

import redis

from .places import TOOLS
from .ports import HOST
from .program import Program
from .stack import Stack

REDIS_SERVER = TOOLS / "bin" / "redis-server"


def redis_server(stack: Stack, name: str, *first_arguments: str) -> Program:
    port = stack.port(name)
    keeping = ["--appendonly", "yes", "--save", "", "--maxmemory-policy", "noeviction"]
    return Program(
        name,
        [REDIS_SERVER, *first_arguments, "--bind", HOST, "--port", str(port), *keeping],
        port=port,
        ready=lambda: bool(ask(port, "PING")),
        directory=stack.folder(name),
    )


def ask(port: int, *command: str) -> Any:
    """The reply, or None if the server cannot give one yet."""
    try:
        with redis.Redis.from_url(f"redis://{HOST}:{port}", socket_timeout=1) as client:
            return client.execute_command(*command)
    except redis.RedisError:
        return None


def node_id(number: int) -> str:
    """With ids that are known beforehand, nodes need no time to find each other."""
    return str(number) * 40
