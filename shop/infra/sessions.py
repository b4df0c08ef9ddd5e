"""Sessions in Redis."""

from typing import Any

from django.conf import settings
from django.contrib.sessions.backends import cache
from django.core.cache import caches


class SessionStore(cache.SessionStore):
    cache_key_prefix = "session:"

    def load(self) -> dict[str, Any]:
        # Django's own takes any error for "no such session", so that one timeout would sign the shopper out.
        stored: dict[str, Any] | None = caches[settings.SESSION_CACHE_ALIAS].get(self.cache_key)
        return super().load() if stored is None else stored
