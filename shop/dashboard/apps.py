from django.apps import AppConfig
from django.contrib.admin import apps as admin_apps
from django.db.models.signals import post_migrate


class DashboardConfig(AppConfig):
    name = "shop.dashboard"

    def ready(self) -> None:
        from .roles import install_roles

        # `auth` comes after the shop's apps, so their permissions exist by then.
        post_migrate.connect(install_roles, sender=self.apps.get_app_config("auth"))  # type: ignore[union-attr]


class MerchantAdminConfig(admin_apps.AdminConfig):
    default = False
    default_site = "shop.dashboard.site.MerchantSite"
