"""HTTPS, and the wall between a demo and a real shop. See docs/production.md."""

from django.conf import global_settings

from config import env

from .redis import CACHES
from .site import SITE_URL

_https = SITE_URL.startswith("https://")

CSRF_TRUSTED_ORIGINS = [SITE_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _https
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")  # NGINX always overwrites it.

# Not in a demo, which may sit behind a tunnel that speaks plain HTTP to NGINX.
SECURE_SSL_REDIRECT = _https and not env.DEMO_MODE
SECURE_REDIRECT_EXEMPT = [r"^(livez|readyz|metrics|health/)\Z"]  # Monitors call a node itself, which has no TLS.

# Browsers cannot be told to stop, so it starts short, and leaves out subdomains, which may be someone else's.
_hsts_seconds = env.whole_number("HSTS_SECONDS", 3600, most=2 * 365 * 24 * 3600)
SECURE_HSTS_SECONDS = _hsts_seconds if SECURE_SSL_REDIRECT else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = env.flag("HSTS_SUBDOMAINS", False)
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]  # They ask for those two.

# A demo's passwords and sessions are stored in forms that a real shop does not read, even on the same servers.
PASSWORD_HASHERS = [*global_settings.PASSWORD_HASHERS]
if env.DEMO_MODE:
    PASSWORD_HASHERS.insert(0, "shop.accounts.demo_hasher.DemoHasher")
else:
    CACHES["state"]["KEY_PREFIX"] = "shop"
