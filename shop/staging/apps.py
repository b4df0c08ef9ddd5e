from django.apps import AppConfig
from django.db.backends.signals import connection_created

from .real_money import refuse_on_first_connection


class StagingConfig(AppConfig):
    name = "shop.staging"

    def ready(self) -> None:
        connection_created.connect(refuse_on_first_connection)
