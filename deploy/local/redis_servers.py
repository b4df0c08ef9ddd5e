"""Redis for a local stack."""

import redis

from .install import TOOLS
from .ports import HOST
from .program import Program
from .stack import Stack


def urls(stack: Stack) -> dict[str, str]:
    server = f"redis://{HOST}:{stack.port('redis')}"
    return {"REDIS_STATE_URL": f"{server}/0", "REDIS_CACHE_URL": f"{server}/1", "REDIS_BROKER_URL": f"{server}/2"}


def programs(stack: Stack) -> list[Program]:
    port = stack.port("redis")
    options = ["--bind", HOST, "--port", str(port), "--appendonly", "yes", "--save", ""]
    return [
        Program(
            "redis",
            [TOOLS / "bin" / "redis-server", *options, "--maxmemory-policy", "noeviction"],
            port=port,
            ready=lambda: _answers(port),
            directory=stack.folder("redis"),
        )
    ]


def _answers(port: int) -> bool:
    try:
        with redis.Redis.from_url(f"redis://{HOST}:{port}", socket_timeout=1) as client:
            return bool(client.ping())
    except redis.RedisError:
        return False
