"""Clients for Redis, whichever way it is deployed. See docs/redis.md."""

from .clients import state_redis
from .scripts import Script, call

__all__ = ["Script", "call", "state_redis"]
