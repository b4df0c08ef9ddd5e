"""Make things happen at the same moment."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from django.db import connection

from shop.infra.refusals import Refusal


def race(steps):
    """Run each step in a thread with its own connection, all let go together. A refusal is returned, not raised."""
    steps = list(steps)
    start = threading.Barrier(len(steps))

    def run(step):
        try:
            connection.ensure_connection()
            start.wait(timeout=60)
            return step()
        except Refusal as refusal:
            return refusal
        finally:
            connection.close()

    with ThreadPoolExecutor(len(steps)) as threads:
        return list(threads.map(run, steps))


def outcomes(results):
    return Counter(result.code if isinstance(result, Refusal) else "ok" for result in results)


def meanwhile(monkeypatch, owner, name, rival, *, after=False):
    """Run the rival to its end, on another connection, just before or after the next call of `owner.name`."""
    original = getattr(owner, name)

    def interleaved(*args, **kwargs):
        monkeypatch.setattr(owner, name, original)
        if not after:
            race([rival])
        result = original(*args, **kwargs)
        if after:
            race([rival])
        return result

    monkeypatch.setattr(owner, name, interleaved)
