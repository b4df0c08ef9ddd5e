"""What a new shop opens with: one sale of each kind, and one with a single console left."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from shop.catalog.images import attach, store
from shop.catalog.models import Product, ProductImage, Upload, Variant
from shop.orders.models import Order
from shop.pages.models import Kind, Page, PageVersion
from shop.sales.models import Offer, Sale

from . import pictures
from .people import create_people
from .pictures import CHALK, CORAL, GOLD, INK, MINT
from .sales import put_up

SHOPPER, MERCHANT = "shopper@example.com", "merchant@example.com"

VIOLET, NIGHT, AMBER = ("#9a8cff", "#3d2fb0"), ("#5a4a8f", "#130f2b"), ("#ffdf94", "#f0962e")
ROSE, SKY, SAGE = ("#ffd9d2", "#f28b8b"), ("#cfeaff", "#5f9fe8"), ("#dcf5e6", "#6cbd9c")

# Each product's description, and its pictures: what they show, the drawing, the shell, the backdrop and the tilt.
PRODUCTS = {
    "Pocket console": (
        "A bright seven-inch screen, sticks that never drift, and twelve hours of play on one charge.",
        [("A white handheld console showing a sunset", pictures.console, CHALK, VIOLET, 8)],
    ),
    "Studio headphones": (
        "Closed back, and light enough to wear all night.",
        [
            ("White over-ear headphones", pictures.headphones, CHALK, AMBER, -10),
            ("Black over-ear headphones", pictures.headphones, INK, AMBER, 10),
        ],
    ),
    "Trail watch": (
        "Maps, pulse and sleep, for ten days between charges.",
        [("A watch with a coral strap", pictures.watch, CORAL, SKY, -18)],
    ),
    "Picnic speaker": (
        "Fills a garden, and shrugs off the rain.",
        [("A green speaker with a leather handle", pictures.speaker, MINT, ROSE, 0)],
    ),
    "Street camera": (
        "One sharp lens, real dials, and room to spare in a coat pocket.",
        [("A white and black compact camera", pictures.camera, CHALK, SAGE, 6)],
    ),
    "Compact keyboard": (
        "Quiet switches in a solid aluminium case.",
        [("A small keyboard with white, green and coral keys", pictures.keyboard, CHALK, SKY, 10)],
    ),
    "Pocket console, gold edition": (
        "The same console in a brushed gold shell. There will be no more.",
        [("A gold handheld console", pictures.console, GOLD, NIGHT, -7)],
    ),
    "Street camera, gold edition": (
        "A numbered run of five, in brushed gold.",
        [("A gold and black compact camera", pictures.camera, GOLD, VIOLET, -5)],
    ),
    "Picnic speaker, coral": (
        "The summer colour, while it lasts.",
        [("A coral speaker with a leather handle", pictures.speaker, CORAL, SAGE, 4)],
    ),
    "Trail watch, mint": (
        "For members first.",
        [("A watch with a mint strap", pictures.watch, MINT, NIGHT, 14)],
    ),
    "Studio headphones, gold edition": (
        "Nobody knows of these yet.",
        [("Gold over-ear headphones", pictures.headphones, GOLD, ROSE, 6)],
    ),
}

# By sale: the product, the variant, the SKU, the price, the list price and the units.
OFFERS = {
    "midnight": [
        ("Pocket console", "", "CONSOLE", 19900, 34900, 100),
        ("Studio headphones", "Chalk", "PHONES-CHALK", 5900, 12900, 40),
        ("Studio headphones", "Ink", "PHONES-INK", 5900, 12900, 12),
        ("Trail watch", "40 mm", "WATCH-40", 8900, 17900, 25),
        ("Trail watch", "44 mm", "WATCH-44", 9900, 19900, 25),
        ("Picnic speaker", "", "SPEAKER", 3900, 6900, 3),
    ],
    "encore": [
        ("Street camera", "", "CAMERA", 29900, 54900, 20),
        ("Compact keyboard", "", "KEYBOARD", 4900, 9900, 50),
    ],
    "last-one": [("Pocket console, gold edition", "", "CONSOLE-GOLD", 24900, 44900, 1)],
    "raffle": [("Street camera, gold edition", "", "CAMERA-GOLD", 39900, 69900, 5)],
    "second-chance": [("Picnic speaker, coral", "", "SPEAKER-CORAL", 3900, 6900, 1)],
    "members": [("Trail watch, mint", "", "WATCH-MINT", 8900, 17900, 30)],
    "secret": [("Studio headphones, gold edition", "", "PHONES-GOLD", 9900, 19900, 10)],
}

PAGES = {
    Kind.TERMS: "This shop is a demo: it takes no money and ships nothing.\n\nWrite your own terms in the admin.",
    Kind.PRIVACY: "The demo keeps your email, orders and addresses. **My data** in your account has them all.",
    Kind.RETURNS: "The demo ships nothing, so there is nothing to return.",
    Kind.CONTACT: "Say here how shoppers reach you, such as at <help@example.com>.",
}


def is_untouched() -> bool:
    """Whether every price is the demo's own, and nothing has been ordered at it."""
    made = {(slug, sku, price, usual) for slug, offers in OFFERS.items() for _, _, sku, price, usual, _ in offers}
    return (
        set(Offer.objects.values_list("sale__slug", "variant__sku", "price", "variant__list_price")) <= made
        and not Variant.objects.filter(offers=None).exists()
        and set(Sale.objects.values_list("slug", "shipping_fee")) <= {(s.slug, s.shipping_fee) for s in _sales()}
        and not Order.objects.exists()
    )


def open_the_shop() -> None:
    uploads = _photograph()  # Before the transaction, which must not wait on S3.
    with transaction.atomic():
        create_people([SHOPPER])
        create_people([MERCHANT], is_staff=True, is_superuser=True)
        Page.objects.bulk_create(Page(kind=kind, text=text) for kind, text in PAGES.items())
        PageVersion.objects.bulk_create(PageVersion(kind=kind, text=text) for kind, text in PAGES.items())
        products = {name: Product.objects.create(name=name, description=text) for name, (text, _) in PRODUCTS.items()}
        for name, description, upload in uploads:
            attach(ProductImage(product=products[name], description=description), upload)
        for sale in _sales():
            sale.save()
            for product, name, sku, price, usual, units in OFFERS[sale.slug]:
                put_up(sale, products[product], name=name, sku=sku, price=price, list_price=usual, units=units)


def _photograph() -> list[tuple[str, str, Upload]]:
    return [
        (name, description, store(draw(shell).photograph(*backdrop, tilt=tilt)))
        for name, (_, shots) in PRODUCTS.items()
        for description, draw, shell, backdrop, tilt in shots
    ]


def _sales() -> list[Sale]:
    now = timezone.now()
    return [
        Sale(
            name="Midnight drop",
            slug="midnight",
            description="A hundred pocket consoles, and the gear to go with them. When they are gone, they are gone.",
            starts_at=now,
            limit=2,
            shipping_fee=500,
        ),
        Sale(
            name="The last console",
            slug="last-one",
            description="One gold console is left. Open this sale in two browsers, and race yourself for it.",
            starts_at=now,
            ends_at=now + timedelta(days=30),
        ),
        Sale(
            name="Encore",
            slug="encore",
            description="Cameras and keyboards. Join the waiting room before the opening, and you are in the draw.",
            starts_at=now + timedelta(minutes=15),
            shipping_fee=500,
            queue_rate=1,
        ),
        Sale(
            name="The gold camera raffle",
            slug="raffle",
            description="Five cameras, and the same chance for everyone.",
            starts_at=now,
            draws_at=now + timedelta(days=1),
        ),
        Sale(
            name="Second chance",
            slug="second-chance",
            description="One speaker. Hold it in one browser, join its waiting list in another, and then cancel.",
            starts_at=now,
            has_waitlist=True,
        ),
        Sale(
            name="Members first",
            slug="members",
            description="A new colour, for members. In this demo, the code is MEMBERS.",
            starts_at=now,
            needs_code=True,
            shared_code="MEMBERS",
            hides_counts=True,
        ),
        Sale(
            name="Top secret",
            slug="secret",
            description="A draft, which only staff can see until they publish it.",
            starts_at=now + timedelta(days=14),
            published_at=None,
        ),
    ]
