"""What we add to django-allauth's forms. Each mixin serves a page and the account API alike."""

from contextlib import suppress
from typing import Any

from allauth.account import forms, signals
from allauth.account.adapter import get_adapter
from allauth.core import context
from allauth.headless.account import inputs
from django.db import IntegrityError, transaction
from django.http import HttpRequest

from . import signing_up
from .models import User


class TakesOverUnconfirmed:
    """An abandoned sign-up, or the first of two taps, does not stand in the way."""

    cleaned_data: dict[str, Any]
    account_already_exists: bool

    def try_save(self: Any, request: HttpRequest) -> tuple[User | None, Any]:
        email, data = self.cleaned_data["email"], self.cleaned_data
        signing_up.begin(request, email, data.pop("password1", None) or data.pop("password", None))
        self.account_already_exists |= bool(User.objects.moving_to(email))
        if not self.account_already_exists:
            with suppress(IntegrityError), transaction.atomic():
                return super().try_save(request)  # type: ignore[misc, no-any-return]
        user = User.objects.filter(email=email).first()
        if user and not user.is_confirmed and user.is_opened_by(email) and not User.objects.moving_to(email):
            user.emails.get_or_create(email=email)
            return user, None
        self.account_already_exists = True  # So allauth mails them that, and shows what it shows everyone.
        return super().try_save(request)  # type: ignore[misc, no-any-return]


class SignsUpNewcomers:
    """Nobody has to know whether they have been here before."""

    cleaned_data: dict[str, Any]

    def clean_email(self) -> Any:
        adapter, request = get_adapter(), context.request
        email = adapter.clean_email(self.cleaned_data["email"])
        if moving := User.objects.moving_to(email):  # The code does as well as the link that they were sent.
            self._user = moving
            return email
        user = User.objects.filter(email=email).first()
        if user is None and adapter.is_open_for_signup(request):
            with suppress(IntegrityError), transaction.atomic():
                user = adapter.save_user(request, adapter.new_user(request), self)
                signals.user_signed_up.send(sender=User, request=request, user=user)
        if user and user.is_opened_by(email):
            user.emails.get_or_create(email=email)  # For the code to confirm.
        return super().clean_email()  # type: ignore[misc]


class SignupForm(TakesOverUnconfirmed, forms.SignupForm):  # type: ignore[misc]
    pass


class SignupInput(TakesOverUnconfirmed, inputs.SignupInput):  # type: ignore[misc]
    pass


class RequestLoginCodeForm(SignsUpNewcomers, forms.RequestLoginCodeForm):  # type: ignore[misc]
    pass


class RequestLoginCodeInput(SignsUpNewcomers, inputs.RequestLoginCodeInput):  # type: ignore[misc]
    pass


class ConfirmEmailCodeForm(forms.ConfirmEmailVerificationCodeForm):  # type: ignore[misc]
    def clean_code(self) -> Any:
        """allauth's would refuse an address that an abandoned sign-up used. The adapter decides."""
        return forms.BaseConfirmCodeForm.clean_code(self)
