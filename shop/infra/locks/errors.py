class LockError(Exception):
    """The base of every error that a lock raises."""


class LockTimeout(LockError):
    """Someone else held the lock for the whole wait."""


class LockUnavailable(LockError):
    """Redis is down or slow, or too few replicas have the lock."""


class LockNotHeld(LockError):
    """This thread does not hold the lock."""


class LockLost(LockNotHeld):
    """This thread took the lock but no longer has it. Someone else may."""
