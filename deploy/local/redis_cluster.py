"""A Redis Cluster of three primaries."""

from .ports import HOST
from .program import Program
from .redis_process import ask, node_id, redis_server
from .stack import Stack

SLOTS = {"redis-shard-1": "0-5460", "redis-shard-2": "5461-10922", "redis-shard-3": "10923-16383"}


def url(stack: Stack) -> str:
    return "redis+cluster://" + ",".join(f"{HOST}:{stack.port(name)}" for name in SLOTS)


def programs(stack: Stack) -> list[Program]:
    return [_shard(stack, name) for name in SLOTS]


def _shard(stack: Stack, name: str) -> Program:
    cluster = ["--cluster-enabled", "yes", "--cluster-port", str(stack.port(f"{name}-bus"))]
    shard = redis_server(stack, name, *cluster, "--cluster-require-full-coverage", "no")
    shard.set_up = lambda: _write_nodes(stack, name)
    shard.ready = lambda: (ask(stack.port(name), "CLUSTER INFO") or {}).get("cluster_state") == "ok"
    return shard


def _write_nodes(stack: Stack, myself: str) -> None:
    """What `redis-cli --cluster create` would leave. It is written at each start, since the ports may have changed."""
    lines = [
        f"{node_id(number)} {HOST}:{stack.port(name)}@{stack.port(f'{name}-bus')} "
        f"{'myself,' if name == myself else ''}master - 0 0 {number} connected {slots}\n"
        for number, (name, slots) in enumerate(SLOTS.items(), start=1)
    ]
    (stack.folder(myself) / "nodes.conf").write_text(f"{''.join(lines)}vars currentEpoch 3 lastVoteEpoch 0\n")
