from typing import Any

from django.conf import settings
from django.core.management import BaseCommand
from django.db import transaction

from shop.accounts.models import User
from shop.catalog.models import Product, ProductImage
from shop.dashboard.demo import PASSWORD, pictures, require_demo_mode
from shop.dashboard.demo.people import create_people
from shop.dashboard.demo.sales import put_up
from shop.sales.models import Sale

SHOPPER, MERCHANT = "shopper@example.com", "merchant@example.com"


class Command(BaseCommand):
    help = "Give an empty shop the demo's sale and sign-ins."

    def handle(self, *args: Any, **options: Any) -> None:
        require_demo_mode()
        if not (User.objects.exists() or Sale.objects.exists()):
            _seed()
        self.stdout.write(f"The shop is at {settings.SITE_URL}/ and its admin at {settings.SITE_URL}/admin/")
        self.stdout.write(f"Sign in as {SHOPPER} or {MERCHANT}, with the password {PASSWORD}")


def _seed() -> None:
    console = Product(name="Pocket console", description="Plays for twelve hours on one charge.")
    headphones = Product(name="Studio headphones", description="Closed back, and light enough for all night.")
    images = [
        ProductImage(product=console, description="A white handheld console"),
        ProductImage(product=headphones, description="Over-ear headphones"),
    ]
    drawn = [pictures.picture(pictures.console, "#4a4bb5"), pictures.picture(pictures.headphones, "#f0b24a")]
    for image, picture in zip(images, drawn, strict=True):
        image.file.save("picture.png", picture, save=False)  # Before the transaction, which must not wait on S3.

    with transaction.atomic():
        create_people([SHOPPER])
        create_people([MERCHANT], is_staff=True, is_superuser=True)
        Product.objects.bulk_create([console, headphones])
        ProductImage.objects.bulk_create(images)
        sale = Sale.objects.create(
            name="Midnight drop", slug="midnight", description="While stock lasts.", limit=2, shipping_fee=500
        )
        put_up(sale, console, sku="CONSOLE", price=19900, list_price=34900, units=100)
        put_up(sale, headphones, sku="PHONES-S", name="small", price=5900, list_price=12900, units=40)
        put_up(sale, headphones, sku="PHONES-L", name="large", price=5900, list_price=12900, units=40)
