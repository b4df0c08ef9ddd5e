"""An owner gives someone a new address. People change their own with django-allauth's page."""

from datetime import timedelta

from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from django.conf import settings
from django.core.signing import BadSignature, TimestampSigner
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse

from .models import User
from .sessions import end_sessions_soon

LINK_LASTS = timedelta(days=3)


def propose_email(user: User, email: str) -> None:
    """The old mailbox may be in other hands, so it stops opening the account at once. The same address calls it off."""
    user.new_email = "" if email == user.email else email
    with transaction.atomic():
        user.save(update_fields=["new_email"])
        if user.new_email:
            end_sessions_soon(user)
            link = settings.SITE_URL + reverse("account_confirm_email", args=[_signer(user).sign(str(user.pk))])
            get_adapter().send_mail("account/email/new_email", email, {"user": user, "link": link})


def user_of_link(key: str) -> User | None:
    """None if the link is forged, used, replaced or too old."""
    try:
        user = User.objects.exclude(new_email="").get(pk=int(key.partition(":")[0]))
        _signer(user).unsign(key, max_age=LINK_LASTS)
    except (ValueError, User.DoesNotExist, BadSignature):
        return None
    return user


def confirm_new_email(request: HttpRequest, user: User) -> bool:
    with transaction.atomic():
        is_still_wanted = User.objects.select_for_update(no_key=True).filter(pk=user.pk, new_email=user.new_email)
        address = EmailAddress(user=user, email=user.new_email)
        return bool(is_still_wanted and get_adapter().take_address(request, address))


def _signer(user: User) -> TimestampSigner:
    return TimestampSigner(salt=f"{__name__} {user.email} {user.new_email}")
