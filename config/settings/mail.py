"""Outgoing mail, over SMTP."""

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
DEFAULT_FROM_EMAIL = env.text("EMAIL_FROM", f'"{SHOP_NAME}" <shop@{urlsplit(SITE_URL).hostname}>')
