"""Sessions in Redis."""

from typing import Any

from django.contrib.sessions.backends import cache


class SessionStore(cache.SessionStore):
    cache_key_prefix = "session:"

    def load(self) -> dict[str, Any]:
        # Django's own takes any error for "no such session", so that one timeout would sign the shopper out.
        data: dict[str, Any] | None = self._cache.get(self.cache_key)  # type: ignore[attr-defined]
        if data is None:
            self._session_key = None
        return data or {}
