"""A site with two pages. Its sessions are in Redis if it is given one, and otherwise in each process's memory."""

import os

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.http import HttpRequest, HttpResponse
from django.urls import path

IN_REDIS = {"BACKEND": "django_redis.cache.RedisCache", "LOCATION": os.environ["SESSIONS_URL"]}
IN_MEMORY = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}


def sign_in(request: HttpRequest, name: str) -> HttpResponse:
    request.session["name"] = name
    return HttpResponse(os.getpid())


def who(request: HttpRequest) -> HttpResponse:
    return HttpResponse(f"{os.getpid()} {request.session.get('name', 'nobody')}")


settings.configure(
    SECRET_KEY="only-for-the-lab",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    MIDDLEWARE=["django.contrib.sessions.middleware.SessionMiddleware"],
    SESSION_ENGINE="django.contrib.sessions.backends.cache",
    CACHES={"default": IN_REDIS if IN_REDIS["LOCATION"] else IN_MEMORY},
)
urlpatterns = [path("sign-in/<name>", sign_in), path("", who)]
application = get_wsgi_application()
