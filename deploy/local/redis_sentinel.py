"""A primary, a replica and three Sentinels. After a failover the two servers keep their names and swap roles."""

import json
import re
from pathlib import Path

from .ports import HOST
from .program import Program
from .redis_process import REDIS_SERVER, ask, node_id, redis_server
from .stack import Stack

SERVICE = "doorbuster"
SERVERS = ("redis", "redis-replica")
SENTINELS = ("sentinel-1", "sentinel-2", "sentinel-3")


def url(stack: Stack) -> str:
    hosts = ",".join(f"{HOST}:{stack.port(name)}" for name in SENTINELS)
    return f"redis+sentinel://{hosts}/{SERVICE}"


def programs(stack: Stack) -> list[Program]:
    group = [*(_server(stack, name) for name in SERVERS), *(_sentinel(stack, name) for name in SENTINELS)]
    for program in group:
        program.set_up = lambda: _configure(stack)
    return group


def forget_roles(stack: Stack) -> None:
    """`redis` is about to run alone, so it will have the newest data when Sentinel is next used."""
    _ports_file(stack).unlink(missing_ok=True)


def _server(stack: Stack, name: str) -> Program:
    def ready() -> bool:
        # A replica cannot take over until it has had its first copy, but there may be nobody to copy from.
        state = ask(stack.port(name), "PING") and ask(stack.port(name), "INFO", "replication")
        return bool(state) and (state.get("master_link_status") != "down" or not ask(state["master_port"], "PING"))

    # Left to itself, it waits for more replicas before a copy, and will not stop while it saves one.
    promptly = ["--repl-diskless-sync-delay", "0", "--shutdown-on-sigterm", "force", "--shutdown-timeout", "1"]
    server = redis_server(stack, name, str(_file(stack, name)), *promptly)
    server.ready = ready
    return server


def _sentinel(stack: Stack, name: str) -> Program:
    port = stack.port(name)
    return Program(
        name,
        [REDIS_SERVER, _file(stack, name), "--sentinel", "--bind", HOST, "--port", str(port)],
        port=port,
        ready=lambda: bool(ask(port, "PING")),
        directory=stack.folder(name),
        after=SERVERS,  # Or a primary that is slow to start is taken for dead, and a stale replica wipes its data.
    )


def _configure(stack: Stack) -> None:
    """Each process notes a failover in its own file, so the files are written anew only when the ports are new."""
    ports = {name: stack.port(name) for name in (*SERVERS, *SENTINELS)}
    before = json.loads(_ports_file(stack).read_text()) if _ports_file(stack).exists() else None
    if ports == before:
        return
    primary, replica = reversed(SERVERS) if before and _last_primary_port(stack) == before[SERVERS[1]] else SERVERS
    _file(stack, primary).write_text("")
    _file(stack, replica).write_text(f"replicaof {HOST} {ports[primary]}\n")
    ids = {name: node_id(number) for number, name in enumerate(SENTINELS, start=1)}
    for name in SENTINELS:
        lines = [
            f"myid {ids[name]}",
            f"monitor {SERVICE} {HOST} {ports[primary]} 2",
            f"down-after-milliseconds {SERVICE} 2000",
            f"failover-timeout {SERVICE} 3000",
            f"known-replica {SERVICE} {HOST} {ports[replica]}",
            *(f"known-sentinel {SERVICE} {HOST} {ports[other]} {ids[other]}" for other in SENTINELS if other != name),
        ]
        _file(stack, name).write_text("".join(f"sentinel {line}\n" for line in lines))
    _ports_file(stack).write_text(json.dumps(ports))


def _last_primary_port(stack: Stack) -> int:
    """One Sentinel that saw the latest failover outweighs two that missed it."""
    latest = max((_file(stack, name).read_text() for name in SENTINELS), key=_epoch)
    [port] = re.findall(rf"(?m)^sentinel monitor {SERVICE} \S+ (\d+)", latest)
    return int(port)


def _epoch(notes: str) -> int:
    found = re.search(rf"(?m)^sentinel config-epoch {SERVICE} (\d+)", notes)
    return int(found[1]) if found else 0


def _file(stack: Stack, name: str) -> Path:
    return stack.folder(name) / "role.conf"


def _ports_file(stack: Stack) -> Path:
    return stack.folder("redis") / "sentinel-ports.json"
