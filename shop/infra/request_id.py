"""The id of the request that this thread or task is working for."""

import contextlib
import re
import secrets
from collections.abc import Iterator
from contextvars import ContextVar
from functools import lru_cache
from ipaddress import ip_address

from django.conf import settings

request_id = ContextVar("request_id", default="")

# NGINX's own, or another proxy's UUID.
_WELL_FORMED = re.compile(r"[0-9a-f]{32}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def accept(offered: object, *, peer: str = "") -> str:
    """The id that was offered, if it is well formed and a trusted proxy's. Otherwise a new one."""
    if isinstance(offered, str) and _WELL_FORMED.fullmatch(offered) and _is_trusted(peer):
        return offered
    return secrets.token_hex(16)


@contextlib.contextmanager
def working_for(an_id: str) -> Iterator[None]:
    before = request_id.set(an_id)
    try:
        yield
    finally:
        request_id.reset(before)


@lru_cache(maxsize=256)
def _is_trusted(peer: str) -> bool:
    if not peer:  # A Unix socket, or the broker.
        return True
    try:
        address = ip_address(peer)
    except ValueError:
        return False
    address = getattr(address, "ipv4_mapped", None) or address
    return any(address in network for network in settings.TRUSTED_PROXIES)
