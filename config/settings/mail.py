"""Outgoing mail, over SMTP."""

from email.headerregistry import Address
from email.policy import SMTP
from urllib.parse import unquote, urlsplit

from config import env

from .site import SHOP_NAME, SITE_URL

_server = urlsplit(env.url("EMAIL_URL", "", ("smtp", "smtp+tls", "smtp+ssl")))
MAILERS = {
    "default": {
        "BACKEND": "django.core.mail.backends.smtp.EmailBackend",
        "OPTIONS": {
            "host": _server.hostname,
            "port": _server.port,
            "username": unquote(_server.username or ""),
            "password": unquote(_server.password or ""),
            "use_tls": _server.scheme == "smtp+tls",
            "use_ssl": _server.scheme == "smtp+ssl",
            "timeout": 10,
        },
    }
}


def _sender(text: str) -> str:
    header = SMTP.header_factory("From", text)
    if header.defects or len(header.addresses) != 1:
        raise ValueError
    return text


# Checked now, or the first to notice would be a buyer whose mail never came.
DEFAULT_FROM_EMAIL = (
    env.parsed("EMAIL_FROM", "", _sender, "one address, such as shop@example.com or Shop <shop@example.com>")
    if env.text("EMAIL_FROM", "")
    else str(Address(SHOP_NAME, "shop", urlsplit(SITE_URL).hostname))
)
