"""Sessions in Redis."""

from typing import Any

from django.contrib.sessions.backends import cache

from .redis import call


class SessionStore(cache.SessionStore):
    cache_key_prefix = "session:"

    def load(self) -> dict[str, Any]:
        # Django's own takes any error for "no such session", so that one timeout would sign the shopper out.
        client = self._cache.client  # type: ignore[attr-defined]
        stored = call(client.get_client(), "GET", str(client.make_key(self.cache_key)))
        if stored is None:
            self._session_key = None
            return {}
        data: dict[str, Any] = client.decode(stored)
        return data
