from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from shop.accounts.models import User
from shop.demo import PASSWORD, require_demo_mode
from shop.demo.showcase import MERCHANT, SHOPPER, open_the_shop
from shop.sales.models import Sale


class Command(BaseCommand):
    help = "Give an empty shop the demo's sales and sign-ins."

    def handle(self, *args: Any, **options: Any) -> None:
        require_demo_mode()
        if not (User.objects.exists() or Sale.objects.exists()):
            open_the_shop()
        self.stdout.write(f"The shop is at {settings.SITE_URL}/ and its admin at {settings.SITE_URL}/admin/")
        self.stdout.write(f"Sign in as {SHOPPER} or {MERCHANT}, with the password {PASSWORD}")
