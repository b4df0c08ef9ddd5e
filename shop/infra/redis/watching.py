"""Find out that a server has become a replica, which answers pings and reads as if all were well."""

import contextlib
import threading
import time

from django.conf import settings

from .clients import REDIS_ERRORS, Client, client_for

EVERY = 2


def try_writing(client: Client) -> None:
    """Raises if the server takes no writes. The key never exists, so nothing is stored or replicated."""
    client.set("probe:never-set", "", xx=True)


def try_each_server() -> None:
    for url in {settings.REDIS_STATE_URL, settings.REDIS_CACHE_URL}:  # Locks always write.
        with contextlib.suppress(*REDIS_ERRORS):  # A replica's refusal has itself ended the connections.
            try_writing(client_for(url))


def watch_primaries() -> None:
    """Call it once in each worker. One that only reads sessions would otherwise stay with a replica."""
    threading.Thread(target=_watch, name="redis-primaries", daemon=True).start()


def _watch() -> None:
    while True:
        time.sleep(EVERY)
        try_each_server()
