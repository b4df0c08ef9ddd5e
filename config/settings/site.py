"""Django itself: apps, middleware and pages."""

from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from config import env

DEMO_MODE = env.DEMO_MODE
DEBUG = env.flag("DEBUG", False)
SECRET_KEY = env.secret("SECRET_KEY", demo="demo-secret-key-that-everyone-knows-so-never-use-it-for-real", shortest=50)

SHOP_NAME = env.text("SHOP_NAME", "Doorbuster")
SITE_URL = env.url("SITE_URL", "http://localhost:8000" if DEMO_MODE else "", ("http", "https")).rstrip("/")
ALLOWED_HOSTS = [
    str(urlsplit(SITE_URL).hostname),
    *env.text("ALLOWED_HOSTS", "").replace(",", " ").split(),
    *(["localhost", "127.0.0.1", "nginx"] if DEMO_MODE else []),
]

INSTALLED_APPS = [
    "config",
    "shop.infra",
    "shop.infra.jobs",
    "shop.infra.outbox",
    "shop.accounts",
    # shop-only: begin
    "shop.pages",
    "shop.catalog",
    "shop.sales",
    "shop.inventory",
    "shop.orders",
    "shop.waiting",
    "shop.checkout",
    "shop.payments",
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
    "shop.infra.metrics.web.observe_requests",
    "shop.infra.probes.middleware.answer_probes",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "shop.storefront.middleware.language_and_policy",
    "shop.infra.bad_text.refuse_bad_text",
    "shop.infra.lanes.take_turns",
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

ROOT_URLCONF = "config.urls"
WSGI_APPLICATION = "config.wsgi.application"

_from_apps = ["django.template.loaders.app_directories.Loader"]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "OPTIONS": {
            # Django's default keeps templates even with DEBUG on, and leaves it to `runserver` to notice an edit.
            "loaders": _from_apps if DEBUG else [("django.template.loaders.cached.Loader", _from_apps)],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

LANGUAGE_CODE = "en"
TIME_ZONE = env.parsed("TIME_ZONE", "UTC", ZoneInfo, "a time zone's name, such as Asia/Ho_Chi_Minh").key
