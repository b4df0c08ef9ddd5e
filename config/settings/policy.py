"""What a page may load, and where its forms may go."""

from urllib.parse import urlsplit

from django.utils.csp import CSP

from .files import MEDIA_URL
from .site import SITE_URL


def origin(url: str) -> list[str]:
    parts = urlsplit(url)
    return [f"{parts.scheme}://{parts.netloc}"] if parts.netloc else []


CSRF_FAILURE_VIEW = "shop.infra.error_pages.stale_form"

SECURE_CSP: dict[str, list[str]] = {
    "default-src": [CSP.SELF],
    "img-src": [CSP.SELF, "data:", *origin(MEDIA_URL)],
    "form-action": [CSP.SELF, *origin(SITE_URL)],
    "base-uri": [CSP.NONE],
    "object-src": [CSP.NONE],
    "frame-ancestors": [CSP.NONE],
}
