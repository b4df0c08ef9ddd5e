"""Find a person's sessions. Nothing indexes them, which would cost every sign-in, so a worker reads them all."""

import uuid
from collections.abc import Iterator
from itertools import batched
from typing import Any

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.core.cache import caches

from shop.infra import outbox
from shop.infra.ratelimits.emails import digest_of
from shop.infra.sessions import SessionStore

from .models import User

BATCH = 1000


def end_sessions_soon(user: User) -> None:
    key = f"sessions:{user.pk}:{uuid.uuid4()}"
    outbox.enqueue(end_sessions, key=key, user_id=user.pk, email_digest=digest_of(user.email))


def end_sessions_now(user: User) -> None:
    _end(user.pk, digest_of(user.email))


@outbox.handler
def end_sessions(message: outbox.Message, *, user_id: int, email_digest: str) -> None:
    _end(user_id, email_digest)


def _end(user_id: int, email_digest: str) -> None:
    """Those that are signed in, and those that have only named the address."""
    store: Any = caches[settings.SESSION_CACHE_ALIAS]
    for keys in batched(store.iter_keys(f"{SessionStore.cache_key_prefix}*", itersize=BATCH), BATCH):
        theirs = [
            key
            for key, session in store.get_many(keys).items()
            if session.get(SESSION_KEY) == str(user_id) or email_digest in map(digest_of, _emails_in(session))
        ]
        store.delete_many(theirs)


def _emails_in(value: object) -> Iterator[str]:
    if isinstance(value, str) and "@" in value:
        yield value
    elif isinstance(value, dict | list):
        for each in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _emails_in(each)
