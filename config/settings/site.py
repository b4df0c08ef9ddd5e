"""Django itself, and how the site meets the world. `.env.example` lists what can be set from outside."""

from copy import deepcopy
from email.headerregistry import Address
from email.policy import SMTP
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit
from zoneinfo import ZoneInfo

from django.conf import global_settings
from django.utils.csp import CSP

from config import env

# Django itself: apps, middleware and pages.

BASE_DIR = env.ROOT
DEMO_MODE = env.DEMO_MODE
DEBUG = env.flag("DEBUG", False)
SECRET_KEY = env.secret("SECRET_KEY", demo="demo-secret-key-that-everyone-knows-so-never-use-it-for-real", shortest=50)

# Wherever a person may stop in a debugger or ask a long question. See shop/infra/pauses.py.
ALLOW_PAUSES = DEBUG or env.COMMAND in {"shell", "shell_plus"} or (DEMO_MODE and not env.IS_SERVER)

SHOP_NAME = env.text("SHOP_NAME", "Doorbuster")
SITE_URL = env.url("SITE_URL", "http://localhost:8000" if DEMO_MODE else "", ("http", "https")).rstrip("/")
ALLOWED_HOSTS = [
    str(urlsplit(SITE_URL).hostname),
    *env.text("ALLOWED_HOSTS", "").replace(",", " ").split(),
    *(["localhost", "127.0.0.1", "nginx"] if DEMO_MODE else []),
]

INSTALLED_APPS = [
    "config",
    # Your own apps go here, where their templates and static files win over the shop's.
    "shop.infra",
    "shop.infra.jobs",
    "shop.infra.outbox",
    "shop.preparing",
    "shop.backups",
    "shop.accounts",
    # shop-only: begin
    "shop.pages",
    "shop.catalog",
    "shop.sales",
    "shop.inventory",
    "shop.orders",
    "shop.waiting",
    "shop.access",
    "shop.checkout",
    "shop.entries",
    "shop.pricing",
    "shop.payments",
    "shop.warehouse",
    "shop.storefront",
    "shop.audit",
    "shop.capacity",
    "shop.demo",
    "shop.dashboard",
    # shop-only: end
    "ninja",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.headless",
    "shop.dashboard.apps.MerchantAdminConfig",  # In place of django.contrib.admin.
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.staticfiles",
]

MIDDLEWARE = [
    "shop.monitoring.metrics.web.observe_requests",
    "shop.infra.probes.middleware.answer_probes",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "shop.storefront.middleware.language_and_policy",
    "shop.storefront.long_redirects.shorten_redirects",  # shop-only
    "shop.infra.bad_text.refuse_bad_text",
    "shop.infra.lanes.wait_in_lane",
    "shop.accounts.middleware.answer_double_taps",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "shop.api.middleware.api_conventions",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "shop.accounts.middleware.keep_destination",
    "shop.api.middleware.CookieNeedsCsrfToken",
    "shop.infra.ratelimits.middleware.RateLimits",
    "shop.accounts.middleware.CheckUser",
    "shop.infra.error_pages.RefusalPages",
]

MESSAGE_STORAGE = "shop.infra.messages.Storage"

ROOT_URLCONF = "config.urls"
WSGI_APPLICATION = "config.wsgi.application"

_loaders = ["django.template.loaders.filesystem.Loader", "django.template.loaders.app_directories.Loader"]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "OPTIONS": {
            # Django's default keeps templates even with DEBUG on, and leaves it to `runserver` to notice an edit.
            "loaders": _loaders if DEBUG else [("django.template.loaders.cached.Loader", _loaders)],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

FORM_RENDERER = "shop.storefront.form_renderer.Renderer"  # shop-only

LANGUAGE_CODE = "en"
TIME_ZONE = env.parsed("TIME_ZONE", "UTC", ZoneInfo, "a time zone's name, such as Asia/Ho_Chi_Minh").key


# Uploads live in S3. Static files are served from the code itself, so there is nothing to collect.

_endpoint = env.text("S3_ENDPOINT_URL", "") and env.url("S3_ENDPOINT_URL", "", ("http", "https"))
if env.DEMO_MODE and not _endpoint:
    env.refuse("S3_ENDPOINT_URL", "the address of the demo's S3 server while DEMO_MODE=on")

# With no keys, boto3 finds the machine's IAM role. django-storages would add any AWS_SESSION_TOKEN to keys of ours.
_s3_keys: dict[str, str | None] = dict.fromkeys(["access_key", "secret_key", "security_token", "session_profile"])
if env.DEMO_MODE or env.text("S3_ACCESS_KEY", "") or env.text("S3_SECRET_KEY", ""):
    _s3_keys["access_key"] = env.secret("S3_ACCESS_KEY", demo="demo-access-key")
    _s3_keys["secret_key"] = env.secret("S3_SECRET_KEY", demo="demo-secret-key")

STORAGES: dict[str, dict[str, Any]] = {
    "default": {
        "BACKEND": "shop.infra.storage.MediaStorage",
        "OPTIONS": {
            "endpoint_url": _endpoint or None,
            "region_name": env.text("S3_REGION", "us-east-1"),
            "bucket_name": env.text("S3_BUCKET", "media"),
            **_s3_keys,
            "file_overwrite": False,
        },
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
# For a FileField that anyone may read.
STORAGES["public"] = deepcopy(STORAGES["default"])
STORAGES["public"]["OPTIONS"]["location"] = "products/public"
MEDIA_URL = env.text("MEDIA_URL", "/media/").rstrip("/") + "/"
if DEMO_MODE and env.COMMAND == "runserver":
    MEDIA_URL = urljoin(SITE_URL, MEDIA_URL)  # The running shop's NGINX has the pictures.

STATIC_URL = "/static/"
STATICFILES_DIRS = [BASE_DIR / "static"]
WHITENOISE_USE_FINDERS = True


# Outgoing mail, over SMTP.

_server = urlsplit(env.url("EMAIL_URL", "", ("smtp", "smtp+tls", "smtp+ssl")))
MAILERS = {
    "default": {
        "BACKEND": "shop.infra.mail.EmailBackend",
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


# HTTPS, and the wall between a demo and a real shop. See docs/production.md.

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
if not (BASE_DIR / "static").is_dir():
    SILENCED_SYSTEM_CHECKS.append("staticfiles.W004")  # It is listed so that it is found as soon as you make it.

# A demo's passwords are stored in a form that a real shop does not read, even on the same servers.
PASSWORD_HASHERS = [*global_settings.PASSWORD_HASHERS]
if env.DEMO_MODE:
    PASSWORD_HASHERS.insert(0, "shop.accounts.demo_hasher.DemoHasher")


# What a page may load, and where its forms may go.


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
