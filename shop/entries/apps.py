from pathlib import Path
from typing import Any

from django.apps import AppConfig
from django.db import connections
from django.db.models.signals import post_migrate


class EntriesConfig(AppConfig):
    name = "shop.entries"

    def ready(self) -> None:
        post_migrate.connect(install_checks, sender=self)


def install_checks(*, using: str, **kwargs: Any) -> None:
    with connections[using].cursor() as cursor:
        cursor.execute(Path(__file__).with_name("checks.sql").read_text())
