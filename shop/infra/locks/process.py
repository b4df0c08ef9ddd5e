"""What a process knows about its locks. A forked child starts afresh, and so owns nothing."""

import itertools
import os
import secrets
import socket
import threading

from .grant import Grant
from .subscription import Subscription
from .watchdog import Watchdog


class Holdings(threading.local):
    """The locks of the current thread, by name."""

    def __init__(self) -> None:
        self.grants: dict[str, Grant] = {}
        self._sweep_at = 100

    def add(self, grant: Grant) -> None:
        # A lock that is taken by hand and left to expire is never released, and must not pile up here.
        if len(self.grants) >= self._sweep_at:
            self.grants = {name: each for name, each in self.grants.items() if each.blocks or not each.lost}
            self._sweep_at = 100 + 2 * len(self.grants)
        self.grants[grant.name] = grant


class Process:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._name = f"{socket.gethostname()}:{os.getpid()}:{secrets.token_hex(6)}"
        self._count = itertools.count(1)
        self.holdings = Holdings()
        self.watchdog = Watchdog()
        self.subscription = Subscription(f"lock-grants:{self._name}")

    def new_id(self) -> str:
        return f"{self._name}:{next(self._count)}"


process = Process()
os.register_at_fork(after_in_child=process.reset)
