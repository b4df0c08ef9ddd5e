"""Redis for a local stack, as REDIS_TOPOLOGY says: one server, Sentinel, or one server and a Cluster for the locks."""

from . import redis_cluster, redis_sentinel
from .errors import DevError
from .ports import HOST
from .program import Program
from .redis_process import redis_server
from .stack import Stack

TOPOLOGIES = ("single", "sentinel", "cluster")


def urls(stack: Stack) -> dict[str, str]:
    topology = _topology(stack)
    server = redis_sentinel.url(stack) if topology == "sentinel" else f"redis://{HOST}:{stack.port('redis')}"
    return {
        "REDIS_STATE_URL": f"{server}/0",
        "REDIS_CACHE_URL": f"{server}/1",
        "REDIS_BROKER_URL": f"{server}/2",
        "REDIS_LOCK_URL": redis_cluster.url(stack) if topology == "cluster" else "",
    }


def programs(stack: Stack) -> list[Program]:
    topology = _topology(stack)
    if topology == "sentinel":
        return redis_sentinel.programs(stack)
    server = redis_server(stack, "redis")
    server.set_up = lambda: redis_sentinel.forget_roles(stack)
    return [server, *(redis_cluster.programs(stack) if topology == "cluster" else [])]


def _topology(stack: Stack) -> str:
    chosen = stack.settings.get("REDIS_TOPOLOGY", "single")
    if (topology := chosen.strip().lower()) not in TOPOLOGIES:
        raise DevError(f"REDIS_TOPOLOGY is {chosen!r}, but must be one of: {', '.join(TOPOLOGIES)}.")
    return topology
