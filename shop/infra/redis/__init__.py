"""Clients for Redis, whichever way it is deployed. See docs/redis.md."""

from .clients import state_redis
from .scripts import Script
from .scripts import call as call

__all__ = ["Script", "state_redis"]
