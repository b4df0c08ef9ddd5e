"""Who is asking, told from the session alone, so that a refusal costs no SQL."""

from dataclasses import dataclass, field
from typing import Any

from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY, user_logged_in
from django.contrib.sessions.backends.base import SessionBase
from django.dispatch import receiver
from django.http import HttpRequest

from shop.infra.refusals import NotSignedIn

from .models import User

CONFIRMED_KEY = "email_was_confirmed"


class SignedIn(HttpRequest):
    """For the type checker: a request that `login_required` has let through."""

    user: User


@dataclass(frozen=True)
class Identity:
    """A claim that may be out of date. Whatever writes, or shows something personal, confirms it first."""

    user_id: int
    session_hash: str
    was_confirmed: bool = field(default=False, compare=False)  # Their email address, when they signed in.

    @classmethod
    def of(cls, user: User) -> "Identity":
        return cls(user.pk, user.get_session_auth_hash())

    @classmethod
    def from_session(cls, session: SessionBase) -> "Identity":
        if SESSION_KEY not in session:
            raise NotSignedIn
        return cls(int(session[SESSION_KEY]), session.get(HASH_SESSION_KEY, ""), session.get(CONFIRMED_KEY, False))

    def confirm(self) -> User:
        """The account, if it is still active and its password has not changed since the sign-in."""
        user = User.objects.filter(pk=self.user_id, is_active=True).first()
        if user is None or Identity.of(user) != self:
            raise NotSignedIn
        return user


@receiver(user_logged_in)
def _note_confirmed_address(request: HttpRequest, user: User, **kwargs: Any) -> None:
    request.session[CONFIRMED_KEY] = user.is_confirmed
