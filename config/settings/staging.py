"""Staging: production's settings with the demo gateway. With it off, none of its code is loaded."""

from config import env

from .payments import STAGING_MODE
from .site import INSTALLED_APPS, MAILERS, MIDDLEWARE

STAGING_MAIL_TO = env.text("STAGING_MAIL_TO", "")

if STAGING_MODE:
    from django.core.exceptions import ValidationError
    from django.core.validators import EmailValidator

    try:
        if STAGING_MAIL_TO:
            EmailValidator("", "invalid")(STAGING_MAIL_TO)
    except ValidationError:
        env.refuse("STAGING_MAIL_TO", "one address, such as team@example.com, or empty")

    INSTALLED_APPS.append("shop.staging")
    # Inside the language's, and outside every one that may answer with a page.
    MIDDLEWARE.insert(
        MIDDLEWARE.index("shop.storefront.middleware.language_and_policy") + 1, "shop.staging.banner.show_banner"
    )
    for _mailer in MAILERS.values():
        _mailer["BACKEND"] = "shop.staging.mail.Backend"
