"""A fair, re-entrant, self-renewing Redis lock with fencing tokens. See docs/locks.md."""

from .errors import LockError, LockLost, LockNotHeld, LockTimeout, LockUnavailable
from .lock import Lock, MultiLock

__all__ = ["Lock", "LockError", "LockLost", "LockNotHeld", "LockTimeout", "LockUnavailable", "MultiLock"]
