"""Lua scripts, kept in files beside their callers."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import hiredis
from redis import Redis
from redis.exceptions import NoScriptError

from .clients import Client


class Script:
    """Unlike redis-py's own, it can be declared at import time, before there is a client."""

    def __init__(self, *paths: Path) -> None:
        """Several files are joined, so that scripts can share functions."""
        self.source = "\n".join(path.read_text() for path in paths)
        self.sha = hashlib.sha1(self.source.encode(), usedforsecurity=False).hexdigest()

    def __call__(self, client: Client, keys: Sequence[str], args: Sequence[str | bytes | float] = ()) -> Any:
        try:
            return call(client, "EVALSHA", self.sha, len(keys), *keys, *args)
        except NoScriptError:
            return call(client, "EVAL", self.source, len(keys), *keys, *args)


def call(client: Client, *command: Any) -> Any:
    """One command and its raw reply."""
    if type(client) is not Redis:
        return client.execute_command(*command)
    pool: Any = client.connection_pool
    return pool.exchange(hiredis.pack_command(command))
