"""An account belongs to nobody until a code for its address is typed.

Until then it has no password and no session, so whoever began it first has no hold on it.
"""

from typing import Any

from allauth.account import signals
from allauth.account.adapter import get_adapter
from allauth.account.authentication import get_authentication_records
from allauth.account.stages import EmailVerificationStage
from allauth.account.utils import get_next_redirect_url
from django.contrib.auth.hashers import make_password
from django.dispatch import receiver
from django.http import HttpRequest

from .changing_email import confirm_new_email
from .models import User

SIGN_UP = "sign_up"  # In the session: the address, and the hash of the password that was chosen for it.
CONFIRMED = "accounts.confirmed"  # In `request.META`: the user for whom this request has typed a code.


def begin(request: HttpRequest, email: str, password: str | None) -> None:
    request.session[SIGN_UP] = {email: make_password(password or None)}


def claim(request: HttpRequest, user: User) -> None:
    """Any password that the account has was set by someone who never showed that the address was theirs."""
    user.password = request.session.pop(SIGN_UP, {}).get(user.email) or make_password(None)
    user.save(update_fields=["password"])


def last_proof(request: HttpRequest, user: User | None) -> str | None:
    """What this session last showed of being the user: `password`, `code`, `password_reset` or `mfa`."""
    records = get_authentication_records(request, user)
    return records[-1]["method"] if records else None


@receiver(signals.authentication_step_completed)
def _confirm_by_sign_in_code(request: HttpRequest, user: User, method: str, email: str = "", **step: Any) -> None:
    """Next, allauth would confirm the address without asking the adapter, so leave it nothing to confirm."""
    if method == "code" and not step.get("reauthenticated"):
        if user.is_moving and email == user.new_email:
            confirm_new_email(request, user)
            user.refresh_from_db()
        unconfirmed = user.emails.filter(email=email, verified=False)
        if (address := unconfirmed.first()) and not get_adapter().confirm_email(request, address):
            unconfirmed.delete()


class ConfirmationStage(EmailVerificationStage):  # type: ignore[misc]
    """The step of a sign-in that asks for the address to be confirmed."""

    def handle(self) -> tuple[Any, bool]:
        login = self.login
        # A reset would otherwise lose its way at the second factor.
        login.redirect_url = login.redirect_url or get_next_redirect_url(self.request)
        proof = None if login.signup else last_proof(self.request, login.user)
        if proof == "password_reset":  # Its link was mailed there.
            login.user.vouch_for_email()
        if proof == "password":  # Made in the shell or by 0.1.0. It must get in to mend a typo, and cannot buy.
            return None, True
        response, go_on = super().handle()
        if login.signup and SIGN_UP in self.request.session and not response:
            return self.abort(), False  # Someone else has confirmed it this instant.
        return response, go_on

    def exit(self) -> Any:
        if self.request.META.get(CONFIRMED) != self.login.user.pk:
            return self.abort()
        self.login.user.refresh_from_db()  # For its new password.
        return super().exit()
