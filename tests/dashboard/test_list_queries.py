"""Every list in the admin, including those of models that are registered later."""

import uuid

import pytest
from django.contrib import admin
from django.contrib.auth.models import Group
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from shop.catalog.models import Product, ProductImage
from shop.dashboard.admin.stock import StockAdjustmentAdmin
from shop.infra.jobs.models import JobRun
from shop.infra.outbox.models import OutboxMessage
from shop.inventory.moving import adjust_stock
from shop.pages.models import Kind, Page
from shop.pricing.models import DiscountCode, ShippingRate, TaxRate
from shop.sales.models import Sale
from tests.support.selling import make_sale, verify_email
from tests.warehouse.rows import one_of_each

from .staff import room, signed_in_as, write_order

pytestmark = pytest.mark.django_db


def add_one_of_everything():
    name, staff = uuid.uuid4().hex, verify_email(signed_in_as("Viewer").user)
    sale = make_sale(name, stock={name: 1})
    one_of_each(write_order(sale, name="A Buyer").id, staff)
    ShippingRate.objects.create(name=name, countries=["NZ"], fee=900, sale=sale)
    TaxRate.objects.create(name="GST", country="US", region=name[:8], percent=15)
    DiscountCode.objects.create(code=name, percent=10)
    adjust_stock(offer=sale.offers.get(), units=1, reason="Found", made_by=staff)
    Sale.objects.first().journal.create(text="Looked.", made_by=staff)
    ProductImage.objects.create(product=Product.objects.last(), file=f"products/{name}.png")
    Group.objects.create(name=name)
    Page.objects.create(kind=Kind.values[Page.objects.count()], text=name)
    JobRun.objects.create(job=name, scheduled_for=timezone.now())
    OutboxMessage.objects.create(key=name, handler=name, arguments={})


def lists_whose_queries_grow(client):
    add_one_of_everything()
    models, first_room = list(admin.site._registry), room(Sale.objects.first())
    paths = [reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist") for model in models]
    paths += ["/admin/", f"{first_room}journal/"]

    def queries(path):
        with CaptureQueriesContext(connection) as made:
            assert client.get(path).status_code == 200
        return len(made)

    before, rows = {path: queries(path) for path in paths}, [model._default_manager.count() for model in models]
    add_one_of_everything(), add_one_of_everything()
    forgotten = [model for model, count in zip(models, rows, strict=True) if model._default_manager.count() == count]
    assert not forgotten, "add_one_of_everything() must make these too"
    return [path for path in paths if queries(path) > before[path]]


def test_no_lists_query_count_grows_with_its_rows(admin_client):
    assert lists_whose_queries_grow(admin_client) == []


def test_a_list_that_forgets_a_join_is_caught(admin_client, monkeypatch):
    monkeypatch.setattr(StockAdjustmentAdmin, "list_select_related", ["made_by"])
    assert lists_whose_queries_grow(admin_client) == ["/admin/inventory/stockadjustment/"]
