"""Clients for Redis."""

from .clients import state_redis
from .scripts import Script

__all__ = ["Script", "state_redis"]
