from importlib import import_module

from django.apps import AppConfig
from django.conf import settings

from shop.infra.pauses import allow_pauses


class ProjectConfig(AppConfig):
    name = "config"

    def ready(self) -> None:
        # So that `task.delay()` finds the broker. Not in __init__.py, which ./dev imports before Celery is installed.
        import_module("config.celery")
        if settings.ALLOW_PAUSES:
            allow_pauses()
