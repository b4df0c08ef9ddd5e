from pathlib import Path

from django.apps import AppConfig

from shop.infra.statements import install_after_migrate


class EntriesConfig(AppConfig):
    name = "shop.entries"

    def ready(self) -> None:
        install_after_migrate(Path(__file__).with_name("checks.sql"), self)
