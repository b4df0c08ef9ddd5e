"""Staff are asked for theirs by the session and not by the sign-in, so it does not matter which way they came in."""

from typing import Any

from allauth.account.adapter import get_adapter
from allauth.mfa import signals
from allauth.mfa.models import Authenticator
from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.db import transaction
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse

from shop.infra.refusals import Refusal
from shop.infra.views import is_api

from .models import User
from .sessions import end_sessions_soon

SHOWN = "second_factor"  # In the session: the id of the authenticator that it has shown.

# The starts of URL names. Once there is a factor, a password alone must not see its codes or turn it off.
OPEN_WHILE_SETTING_UP = ("account_", "mfa_", "headless:", "api_", "admin:logout")
OPEN_WHILE_ASKED = (
    *("mfa_reauthenticate", "account_logout", "admin:logout"),
    *("headless:app:mfa:reauthenticate", "headless:app:account:current_session"),
)


class SecondFactorNeeded(Refusal):
    code, status = "second_factor_needed", 403
    message = "Staff must set up a second factor, and show it in this session."


def ask_staff(request: HttpRequest, user: User, view_name: str) -> HttpResponse | None:
    """None if the request may go on."""
    if not (user.is_staff or user.is_superuser):
        return None
    if factor := factor_of(user):
        step, may_go_on = "mfa_reauthenticate", request.session.get(SHOWN) == factor
    else:
        step, may_go_on = "mfa_activate_totp", settings.DEMO_MODE
    if may_go_on or view_name.startswith(OPEN_WHILE_ASKED if factor else OPEN_WHILE_SETTING_UP):
        return None
    if is_api(request):
        raise SecondFactorNeeded
    return redirect_to_login(request.get_full_path(), step)


def factor_of(user: User) -> int | None:
    return Authenticator.objects.filter(user=user, type=Authenticator.Type.TOTP).values_list("id", flat=True).first()  # type: ignore[no-any-return]


def remove_second_factor(user: User) -> None:
    """For a lost phone, which may still be signed in."""
    with transaction.atomic():
        Authenticator.objects.filter(user=user).delete()
        end_sessions_soon(user)
        if mailbox := user.mailbox:
            get_adapter().send_mail("mfa/email/totp_deactivated", mailbox, {"user": user})


@receiver([signals.authenticator_added, signals.authenticator_used])
def _remember(request: HttpRequest, user: User, **kwargs: Any) -> None:
    request.session[SHOWN] = factor_of(user)
