from django.apps import AppConfig
from django.core.cache import close_caches
from django.core.signals import request_finished
from django.db.models.signals import post_migrate, pre_migrate

from .database import timeouts


class InfraConfig(AppConfig):
    name = "shop.infra"
    verbose_name = "Operations"

    def ready(self) -> None:
        # Django sends these once for each app with models, so listen for one app that is always there.
        auth = self.apps.get_app_config("auth")  # type: ignore[union-attr]
        pre_migrate.connect(timeouts.lift_timeouts, sender=auth)
        post_migrate.connect(timeouts.store_timeouts, sender=auth)
        request_finished.disconnect(close_caches)  # Redis's pools outlive a request, so it only takes time.
