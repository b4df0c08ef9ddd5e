import uuid
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.utils import get_next_redirect_url
from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from shop.infra.outbox import enqueue_mail
from shop.infra.ratelimits.addresses import client_address

LONGEST_EMAIL = 254


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def get_client_ip(self, request: HttpRequest) -> str:
        """django-allauth would read X-Forwarded-For in a way of its own."""
        return str(client_address(request))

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

    def get_email_confirmation_url(self, request: HttpRequest, emailconfirmation: Any) -> str:
        """The mailed link leads back to what the shopper was buying when they signed up."""
        url: str = super().get_email_confirmation_url(request, emailconfirmation)
        back = get_next_redirect_url(request) if request else None
        return f"{url}?{urlencode({'next': back})}" if back else url

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """Through the outbox, so that a slow or dead mail server neither holds up nor fails a sign-up."""
        site = {"name": settings.SHOP_NAME, "domain": settings.SITE_URL}
        mail = self.render_mail(
            template_prefix, email, {"request": self.request, "email": email, "current_site": site, **context}
        )
        html = mail.alternatives[0].content if getattr(mail, "alternatives", None) else ""
        enqueue_mail(key=f"account:{uuid.uuid4()}", to=[email], subject=mail.subject, text=mail.body, html=html)
