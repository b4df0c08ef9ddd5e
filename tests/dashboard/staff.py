"""Staff at the admin, and orders for them that no checkout had to place."""

import uuid
from datetime import timedelta

from django.contrib.auth.models import Group
from django.test import Client
from django.utils import timezone

from shop.accounts.models import User
from shop.orders.models import Address, Order, OrderLine

ORDERS = "/admin/orders/order/"


def signed_in_as(*roles):
    client = Client()
    client.user = User.objects.create_user(f"{uuid.uuid4().hex}@example.com", is_staff=True)
    client.user.groups.set([Group.objects.get(name=role) for role in roles])
    client.force_login(client.user)
    return client


def room(sale):
    return f"/admin/sales/sale/{sale.pk}/control/"


def stock_form(sale, units, **fields):
    change = {"direction": 1 if units >= 0 else -1, "units": abs(units), "reason": "Found"}
    return {"step": "stock", "offer": sale.offers.first().pk, "form_key": uuid.uuid4(), **change, **fields}


def write_order(sale, *, email=None, name=None, **fields):
    """Only the rows: stock is left as it was."""
    customer, offer = User.objects.create_user(email or f"{uuid.uuid4().hex}@example.com"), sale.offers.first()
    usual = {"currency": "USD", "shipping_fee": 0, "total": 1000, "expires_at": timezone.now() + timedelta(hours=1)}
    order = Order.objects.create(sale=sale, customer=customer, **usual | fields)
    line = {"product_id": offer.variant.product_id, "sku": "A", "name": "Kettle", "price": 1000, "quantity": 1}
    OrderLine.objects.create(order=order, offer=offer, **line)
    if name:
        Address.objects.create(order=order, name=name, line1="1 Phố Huế", city="Hà Nội", postal_code="01", country="VN")
    return order
