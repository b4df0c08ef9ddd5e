"""Sales, buyers and orders for tests that call the shop's functions directly."""

import uuid
from datetime import timedelta

from allauth.account.models import EmailAddress
from django.utils import timezone

from shop.accounts.identity import Identity
from shop.accounts.models import User
from shop.audit.report import audit
from shop.catalog.models import Product
from shop.checkout.placing import place_order
from shop.checkout.request import OrderRequest
from shop.demo.sales import put_up
from shop.inventory.models import Stock
from shop.orders.models import Order
from shop.sales.models import Sale
from shop.snapshots import store

PRICE = 1000


def make_sale(slug="drop", *, stock, **terms):
    """`stock` is the units of one offer, whose SKU is "A", or units by SKU. Each is a product of its own."""
    sale = Sale.objects.create(name=slug.title(), slug=slug, **terms)
    for sku, units in (stock if isinstance(stock, dict) else {"A": stock}).items():
        product = Product.objects.create(name=f"Product {sku}")
        put_up(sale, product, sku=sku, price=PRICE, list_price=2 * PRICE, units=units)
    return sale


def make_buyer():
    return verify_email(User.objects.create_user(f"{uuid.uuid4().hex}@example.com"))


def verify_email(user):
    EmailAddress.objects.create(user=user, email=user.email, verified=True, primary=True)
    return user


def make_buyers(count):
    return [make_buyer() for _ in range(count)]


def buy(buyer, quantities=1, *, key=None, sale="drop"):
    """`quantities` is the units of "A", or units by SKU."""
    quantities = quantities if isinstance(quantities, dict) else {"A": quantities}
    return place_order(OrderRequest(Identity.of(buyer), sale, key or uuid.uuid4().hex, quantities)).order


def run_out_of_time(*orders):
    """As if the holds' time had passed, and with it the snapshot's second."""
    Order.objects.filter(id__in=[order.id for order in orders]).update(expires_at=timezone.now() - timedelta(seconds=1))
    for order in orders:
        store.expire(order.sale.slug)


def stock_of(sku="A"):
    """(available, held, sold)"""
    return Stock.objects.values_list("available", "held", "sold").get(offer__variant__sku=sku)


def differences():
    return audit(Sale.objects.all()).differences
