"""What a lock is in Redis. Each call is one atomic round trip, and raises `LockUnavailable` if Redis fails."""

import contextlib
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.conf import settings
from redis import Redis

from shop.infra.redis import Script
from shop.infra.redis.clients import REDIS_ERRORS, Client, client_for, server_for, servers_of
from shop.infra.redis.deadlines import time_left

from .errors import LockUnavailable

# Seconds that a call may take when there is no wait, or little is left of it.
GRACE = 0.5

_LUA = Path(__file__).with_name("lua")
_ACQUIRE, _RELEASE, _RENEW, _RAISE_FLOOR, _INSPECT = (
    Script(_LUA / "shared.lua", _LUA / f"{name}.lua")
    for name in ("acquire", "release", "renew", "raise_floor", "inspect")
)


@dataclass(frozen=True)
class Queued:
    place: bytes
    lease_left: float


@dataclass(frozen=True)
class Holder:
    id: str  # host:pid:random:count, new for each acquisition.
    token: int
    held_for: float
    lease_left: float
    waiters: int

    @property
    def process(self) -> str:
        return self.id.rsplit(":", 2)[0]


def acquire(
    name: str, id: str, *, lease: float, patience: float, place: bytes, listening: bool, ticket: int, channel: str
) -> int | Queued:
    """The token, if granted. Otherwise the id stays in the queue for `patience` seconds."""
    reply = _run(_ACQUIRE, name, id, _ms(lease), _ms(patience), place, int(listening), ticket, channel)
    return Queued(reply[0], reply[1] / 1000) if isinstance(reply, list) else int(reply)


def release(name: str, id: str) -> bool:
    return bool(_run(_RELEASE, name, id))


def renew(name: str, id: str, lease: float) -> bool:
    return bool(_run(_RENEW, name, id, _ms(lease)))


def raise_floor(name: str, floor: int) -> None:
    _run(_RAISE_FLOOR, name, floor)


def holder(name: str) -> Holder | None:
    if not (reply := _run(_INSPECT, name)):
        return None
    id, token, held_for, lease_left, waiters = reply
    return Holder(id.decode(), int(token), held_for / 1000, lease_left / 1000, waiters)


def replicate(name: str, id: str, *, lease: float, replicas: int) -> None:
    # WAIT must answer before the socket gives up, and an idle Redis looks at its clock only every 0.1 s.
    left = time_left(settings.REDIS_TIMEOUT)
    patience = max(left * 0.8 - 0.1, left / 2)
    with _redis() as client, server_for(client, keys(name)[0]).pipeline(transaction=False) as pipeline:
        pipeline.eval(_RENEW.source, 4, *keys(name), id, _ms(lease))  # WAIT covers only its own connection's writes.
        pipeline.wait(replicas, _ms(patience))
        held, copies = pipeline.execute()
    if not held:
        raise LockUnavailable(f"The lock {name!r} ended before it reached a replica.")
    if copies < replicas:
        raise LockUnavailable(f"The lock {name!r} reached {copies} of {replicas} replicas in time.")


def held_names() -> list[str]:
    with _redis() as client:
        found = {key for server in servers_of(client) for key in server.scan_iter("{lock:*}:holder", count=1000)}
    return sorted(key.decode().removeprefix("{lock:").removesuffix("}:holder") for key in found)


def server(name: str) -> Redis:
    with _redis() as client:
        return server_for(client, keys(name)[0])


def keys(name: str) -> list[str]:
    return [f"{{lock:{name}}}:{part}" for part in ("holder", "queue", "waiters", "token")]


def _run(script: Script, name: str, *args: str | bytes | int) -> Any:
    with _redis() as client:
        return script(client, keys(name), args)


@contextlib.contextmanager
def _redis() -> Iterator[Client]:
    try:
        yield client_for(settings.REDIS_LOCK_URL)
    except REDIS_ERRORS as error:
        raise LockUnavailable(f"The locks' Redis failed: {error}") from error


def _ms(seconds: float) -> int:
    return math.ceil(seconds * 1000)
