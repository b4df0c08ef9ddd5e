from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "shop.accounts"

    def ready(self) -> None:
        from . import identity, second_factor, signing_up  # noqa: F401  (For their receivers.)
