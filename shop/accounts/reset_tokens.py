"""allauth's forms import this as they load, so nothing else may import it first."""

from typing import Any

from allauth.account.forms import EmailAwarePasswordResetTokenGenerator

from .models import User


class ResetTokens(EmailAwarePasswordResetTokenGenerator):  # type: ignore[misc]
    def check_token(self, user: User, token: Any) -> bool:
        return user.is_opened_by(user.email) and bool(super().check_token(user, token))
