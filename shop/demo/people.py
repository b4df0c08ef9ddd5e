from collections.abc import Sequence
from itertools import batched

from allauth.account.models import EmailAddress
from django.conf import settings
from django.contrib.auth import BACKEND_SESSION_KEY, HASH_SESSION_KEY, SESSION_KEY
from django.contrib.auth.hashers import make_password
from django.core.cache import caches
from django.utils.crypto import get_random_string

from shop.accounts.identity import CONFIRMED_KEY
from shop.accounts.models import User
from shop.infra.sessions import SessionStore

from . import PASSWORD

BATCH = 2000


def create_people(emails: Sequence[str], password: str = PASSWORD, **fields: bool) -> list[User]:
    """Accounts with a verified email."""
    password = make_password(password) if emails else ""  # Once: hashing is slow on purpose.
    users, alike = [], {"password": password, "language": settings.LANGUAGE_CODE, **fields}
    for batch in batched(emails, BATCH):
        made = User.objects.bulk_create(User(email=email, **alike) for email in batch)
        EmailAddress.objects.bulk_create(
            EmailAddress(user=user, email=user.email, verified=True, primary=True) for user in made
        )
        users += made
    return users


def sign_in(users: Sequence[User]) -> list[str]:
    """A session token for each."""
    tokens = [get_random_string(32, "abcdefghijklmnopqrstuvwxyz0123456789") for _ in users]
    for batch in batched(zip(tokens, users, strict=True), BATCH):
        addresses = EmailAddress.objects.filter(user__in=[user for _, user in batch], verified=True)
        confirmed = set(addresses.values_list("user", flat=True))
        sessions = {
            SessionStore.cache_key_prefix + token: {
                SESSION_KEY: str(user.pk),
                BACKEND_SESSION_KEY: settings.AUTHENTICATION_BACKENDS[0],
                HASH_SESSION_KEY: user.get_session_auth_hash(),
                CONFIRMED_KEY: user.pk in confirmed,
            }
            for token, user in batch
        }
        caches[settings.SESSION_CACHE_ALIAS].set_many(sessions, settings.SESSION_COOKIE_AGE)
    return tokens
