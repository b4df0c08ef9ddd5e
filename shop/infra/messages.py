from functools import cached_property
from typing import Any

from django.contrib.messages.storage.base import BaseStorage
from django.contrib.messages.storage.fallback import FallbackStorage


class Storage(BaseStorage):
    """Django's own, but made only for a request that reads or adds a message. A crowd's requests do neither."""

    @cached_property
    def djangos(self) -> Any:
        return FallbackStorage(self.request)

    def _get(self, *args: Any, **kwargs: Any) -> Any:
        return self.djangos._get(*args, **kwargs)

    def _store(self, *args: Any, **kwargs: Any) -> Any:
        return self.djangos._store(*args, **kwargs)
