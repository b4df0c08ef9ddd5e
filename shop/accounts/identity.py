"""Who is asking, told from the session alone, so that a refusal costs no SQL."""

from dataclasses import dataclass

from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY
from django.contrib.sessions.backends.base import SessionBase
from django.http import HttpRequest

from shop.infra.refusals import NotSignedIn

from .models import User


class SignedIn(HttpRequest):
    """For the type checker: a request that `login_required` has let through."""

    user: User


@dataclass(frozen=True)
class Identity:
    """A claim that may be out of date. Whatever writes, or shows something personal, confirms it first."""

    user_id: int
    session_hash: str

    @classmethod
    def of(cls, user: User) -> "Identity":
        return cls(user.pk, user.get_session_auth_hash())

    @classmethod
    def from_session(cls, session: SessionBase) -> "Identity":
        if SESSION_KEY not in session:
            raise NotSignedIn
        return cls(int(session[SESSION_KEY]), session.get(HASH_SESSION_KEY, ""))

    def confirm(self) -> User:
        """The account, if it is still active and its password has not changed since the sign-in."""
        user = User.objects.filter(pk=self.user_id, is_active=True).first()
        if user is None or Identity.of(user) != self:
            raise NotSignedIn
        return user
