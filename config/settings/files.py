"""Uploads live in S3. Static files are served from the code itself, so there is nothing to collect."""

from config import env

_endpoint = env.text("S3_ENDPOINT_URL", "") and env.url("S3_ENDPOINT_URL", "", ("http", "https"))
if env.DEMO_MODE and not _endpoint:
    env.refuse("S3_ENDPOINT_URL", "the address of the demo's S3 server while DEMO_MODE=on")

STORAGES = {
    "default": {
        "BACKEND": "shop.infra.storage.MediaStorage",
        "OPTIONS": {
            "endpoint_url": _endpoint or None,
            "region_name": env.text("S3_REGION", "us-east-1"),
            "bucket_name": env.text("S3_BUCKET", "media"),
            "access_key": env.secret("S3_ACCESS_KEY", demo="demo-access-key"),
            "secret_key": env.secret("S3_SECRET_KEY", demo="demo-secret-key"),
            "file_overwrite": False,
        },
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
MEDIA_URL = env.text("MEDIA_URL", "/media/").rstrip("/") + "/"

STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True
