"""How long to wait for a lock and how to keep it: a lock's own arguments, filled in from the settings."""

import math
from collections.abc import Callable
from typing import NamedTuple

from django.conf import settings

LONGEST = 10 * 365 * 24 * 3600  # Far longer, and Redis would refuse the expiry after it had written the key.


class Terms(NamedTuple):
    wait: float
    lease: float
    renew_every: float  # Infinite for a plain lease.
    max_hold: float
    replicas: int
    on_lost: Callable[[str], object] | None

    @property
    def renewed(self) -> bool:
        return self.renew_every < math.inf


def terms_for(
    *,
    wait: float | None,
    lease: float | None,
    renewed_lease: float | None,
    max_hold: float | None,
    replicas: int | None,
    on_lost: Callable[[str], object] | None,
) -> Terms:
    wait = settings.LOCK_WAIT if wait is None else wait
    replicas = settings.LOCK_REPLICAS if replicas is None else replicas
    if not wait >= 0:
        raise ValueError(f"wait must be 0 or more seconds, not {wait!r}.")
    if not isinstance(replicas, int) or replicas < 0:
        raise ValueError(f"replicas must be a whole number, 0 or more, not {replicas!r}.")
    for name, seconds in (("lease", lease), ("renewed_lease", renewed_lease), ("max_hold", max_hold)):
        if seconds is not None and not 0.001 <= seconds <= LONGEST:
            raise ValueError(f"{name} must be from 0.001 to {LONGEST} seconds, not {seconds!r}.")

    if lease is not None:
        if renewed_lease or max_hold:
            raise ValueError("A lock with a lease is never renewed, so it takes neither renewed_lease nor max_hold.")
        return Terms(wait, lease, math.inf, lease, replicas, on_lost)
    max_hold = max_hold or settings.LOCK_MAX_HOLD
    renew_every = renewed_lease / 3 if renewed_lease else settings.LOCK_RENEW_EVERY
    return Terms(wait, min(renewed_lease or settings.LOCK_LEASE, max_hold), renew_every, max_hold, replicas, on_lost)
