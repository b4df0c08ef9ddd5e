"""A web node, a live node and a Celery worker, each with a bug that has a shopper's details in reach."""

import django
from django.conf import settings
from django.urls import path

from config.celery import app

django.setup()

EMAIL = ".".join(["ann", "lee@example.com"])  # In parts, since Sentry is sent these lines.


def ship(details):
    raise ValueError(f"Cannot ship for {EMAIL}\nDETAIL:  Failing row contains ({details}).")


urlpatterns = [path("<path:rest>", lambda request, rest: ship(request.GET["to"]))]
task = app.task(ship, name="ship")


def web():
    settings.ROOT_URLCONF = __name__
    from config.wsgi import application

    return application


def live():
    from shop.infra.fanout import LiveNode
    from shop.monitoring.metrics.live import observe_sockets

    node = LiveNode({})

    async def application(scope, receive, send):
        await ship(scope["query_string"]) if scope["type"] == "websocket" else await node(scope, receive, send)

    return observe_sockets(application)
