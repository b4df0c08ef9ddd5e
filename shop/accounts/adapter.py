"""Where django-allauth asks the project."""

import uuid
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.models import EmailAddress
from allauth.account.utils import get_next_redirect_url
from django.conf import settings
from django.contrib import messages
from django.contrib.admin.models import CHANGE, LogEntry
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import Value
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from shop.infra.outbox import enqueue_mail
from shop.infra.ratelimits.addresses import client_address

from . import signing_up
from .models import MailboxOf, User

LONGEST_EMAIL = 254


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def get_client_ip(self, request: HttpRequest) -> str:
        """django-allauth would read X-Forwarded-For in a way of its own."""
        return str(client_address(request))

    def is_safe_url(self, url: str) -> bool:
        try:
            return bool(super().is_safe_url(url))
        except ValueError:  # No URL at all.
            return False

    def clean_email(self, email: str) -> str:
        """Django's validator passes some addresses that can be neither stored nor mailed."""
        if len(email.lower()) > LONGEST_EMAIL:
            raise ValidationError(
                _("An email address can have at most %(most)s characters."), params={"most": LONGEST_EMAIL}
            )
        try:
            email.rpartition("@")[2].encode("idna")
        except UnicodeError:
            raise ValidationError(_("The part after the @ is not a valid domain name.")) from None
        return email

    def new_user(self, request: HttpRequest) -> User:
        return User(language=get_language() or "")

    # Who gets in

    def get_login_stages(self) -> list[str]:
        ours = {"allauth.account.stages.EmailVerificationStage": "shop.accounts.signing_up.ConfirmationStage"}
        return [ours.get(stage, stage) for stage in super().get_login_stages()]

    def pre_login(self, request: HttpRequest, user: User, **login: Any) -> HttpResponse | None:
        # The address may have changed since the code was mailed.
        if signing_up.last_proof(request, user) == "code" and not user.is_opened_by(login["email"] or user.email):
            request.session.flush()
            self.add_message(request, messages.ERROR, message=_("That address no longer opens its account."))
            return redirect("account_login")
        response: HttpResponse | None = super().pre_login(request, user, **login)
        return response

    def set_password(self, user: User, password: str) -> None:
        """Hashing is slow, and a whole `save()` after it could undo a change of address, or an erasure."""
        user.set_password(password)
        user.save(update_fields=["password"])

    def confirm_email(self, request: HttpRequest, email_address: EmailAddress) -> bool:
        """A code has been typed: by someone who is signed in, for any address, or else to get in."""
        user, is_signed_in = email_address.user, request.user.pk == email_address.user_id
        with transaction.atomic():
            user.refresh_from_db(from_queryset=User.objects.select_for_update(no_key=True))
            if user.erased_at or not (is_signed_in or user.is_opened_by(email_address.email)):
                return False
            if user.is_moving and email_address.email != user.new_email:
                self.add_message(request, messages.ERROR, message=_("The shop is changing this account's address."))
                return False
            if not (user.email == email_address.email and user.is_confirmed):  # By another tab, perhaps.
                if not self.take_address(request, email_address):
                    return False
                if not is_signed_in:
                    signing_up.claim(request, user)
        request.META[signing_up.CONFIRMED] = user.pk
        return True

    def take_address(self, request: HttpRequest, email_address: EmailAddress) -> bool:
        """Make it its user's one address, and tell the old one. The user's row must be locked."""
        user, email = email_address.user, email_address.email
        try:
            with transaction.atomic():
                others = User.objects.select_for_update().filter(email=email, is_staff=False).exclude(pk=user.pk)
                if (holder := others.first()) and not holder.is_confirmed:
                    holder.give_up_email("unconfirmed")
                user.emails.filter(verified=False).exclude(email=email).delete()  # Or a typo would be told.
                if email != user.email:  # For staff to see, and for erasure to find.
                    LogEntry.objects.log_actions(user.pk, [user], CHANGE, "Gave up an address.")
                    if user.is_confirmed:
                        user.former_mailboxes.create(mailbox=MailboxOf(Value(user.email)))
                if taken := bool(super().confirm_email(request, email_address)):
                    User.objects.filter(pk=user.pk).update(new_email="")
                transaction.set_rollback(not taken)
                return taken
        except IntegrityError:
            self.add_message(request, messages.ERROR, message=str(self.error_messages["email_taken"]))
            return False

    # Mail

    def get_reset_password_from_key_url(self, key: str) -> str:
        return self._leading_back(super().get_reset_password_from_key_url(key))

    def send_password_reset_mail(self, user: User, email: str, context: dict[str, Any]) -> None:
        if user.is_opened_by(email):
            super().send_password_reset_mail(user, email, context)
        else:
            self.send_mail("account/email/unknown_account", email, {})

    def send_notification_mail(self, template_prefix: str, user: User, *args: Any, **kwargs: Any) -> None:
        if not template_prefix.startswith("account/email/password_"):  # `TellOwner` hears of the admin's too.
            super().send_notification_mail(template_prefix, user, *args, **kwargs)

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """Through the outbox, so that a slow or dead mail server neither holds up nor fails a sign-up."""
        usual = {
            "request": self.request,
            "email": email,
            "current_site": {"name": settings.SHOP_NAME, "domain": settings.SITE_URL},
            "sign_in_url": self._leading_back(settings.SITE_URL + reverse("account_login")),
        }
        mail = self.render_mail(template_prefix, email, usual | context)
        html = mail.alternatives[0].content if getattr(mail, "alternatives", None) else ""
        # By the key, erasure finds mail to an address that the account has left, or never got.
        user = context.get("user") or getattr(self.request, "user", None)
        key = f"account:{getattr(user, 'pk', None) or ''}:{uuid.uuid4()}"
        enqueue_mail(key=key, to=[email], subject=mail.subject, text=mail.body, html=html, urgent=True)

    def _leading_back(self, url: str) -> str:
        """To what the shopper was buying."""
        back = get_next_redirect_url(self.request) if self.request else None
        return f"{url}?{urlencode({'next': back})}" if back else url
