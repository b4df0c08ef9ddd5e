"""Keys for the staff API. Only a hash is stored, and a quick one is enough for 256 random bits."""

import hashlib
import secrets
from datetime import timedelta

from django.utils import timezone

from .models import ApiKey

PREFIX = "dbk_"


def issue(key: ApiKey) -> str:
    """Save a new key, and return its text, which cannot be had again."""
    text = PREFIX + secrets.token_urlsafe(32)
    key.digest, key.start = _digest(text), text[:10]
    key.save()
    return text


def find_key(text: str) -> ApiKey | None:
    """Read on every request, so that revoking a key or changing its role counts at once."""
    key = ApiKey.objects.select_related("role").filter(digest=_digest(text), revoked_at=None).first()
    now = timezone.now()
    if key and (not key.used_at or now - key.used_at > timedelta(minutes=1)):
        ApiKey.objects.filter(pk=key.pk).update(used_at=now)
    return key


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
