"""Clients for Redis, whichever way it is deployed. See docs/servers.md."""

from .clients import Script, state_redis

__all__ = ["Script", "state_redis"]
