import pytest
from django.contrib import admin
from django.urls import reverse

from shop.catalog.models import Variant
from shop.sales.models import Offer, Sale
from tests.support.forms import form_of
from tests.support.selling import buy, differences, make_buyer, make_sale, stock_of

pytestmark = pytest.mark.django_db(transaction=True)


def test_saving_a_form_opened_before_units_sold_keeps_the_stock(admin_client):
    path = f"/admin/sales/sale/{make_sale(stock=100, limit=40).pk}/change/"
    form = form_of(admin_client.get(path))
    buy(make_buyer(), 40)
    assert admin_client.post(path, form | {"name": "A new title"}).status_code == 302
    assert (Sale.objects.get().name, Offer.objects.get().price) == ("A new title", 1000)
    assert stock_of() == (60, 40, 0)


def test_a_merchant_sets_up_a_product_and_a_sale_that_sells(admin_client):
    path = "/admin/catalog/product/add/"
    product = {"name": "Kettle", "variants-0-sku": "K", "variants-0-list_price": "30"}
    assert admin_client.post(path, form_of(admin_client.get(path)) | product).status_code == 302
    path = "/admin/sales/sale/add/"
    offer = {"offers-0-variant": Variant.objects.get().pk, "offers-0-price": "12.50", "offers-0-units": "3"}
    sale = {"name": "Drop", "slug": "drop", "shipping_fee": "4", "ships_to": ["VN", "GB"]}
    assert admin_client.post(path, form_of(admin_client.get(path)) | sale | offer).status_code == 302
    admin_client.post(f"/admin/sales/sale/{Sale.objects.get().pk}/publishing/", {"step": "now"})
    assert buy(make_buyer(), {"K": 1}).total == 1650
    assert differences() == []


def test_a_variant_cannot_be_offered_twice_in_a_sale(admin_client):
    path = f"/admin/sales/sale/{make_sale(stock=1).pk}/change/"
    again = {"offers-2-0-variant": Variant.objects.get().pk, "offers-2-0-price": "1", "offers-2-0-units": "3"}
    assert "in the sale already" in admin_client.post(path, form_of(admin_client.get(path)) | again).text


def test_a_sale_with_orders_cannot_be_deleted_and_one_without_can(admin_client):
    kept, spare = make_sale(stock=1), make_sale("spare", stock={"B": 1})
    buy(make_buyer())
    for sale in (kept, spare):
        admin_client.post(f"/admin/sales/sale/{sale.pk}/delete/", {"post": "yes"})
    assert list(Sale.objects.all()) == [kept]


def test_every_list_and_form_opens(admin_client):
    make_sale(stock=2)
    buy(make_buyer())
    for model in admin.site._registry:
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        assert admin_client.get(reverse(f"{name}_changelist"), {"q": "a"}).status_code == 200
        assert admin_client.get(reverse(f"{name}_add")).status_code in {200, 403}
        if row := model._default_manager.first():
            assert admin_client.get(reverse(f"{name}_change", args=[row.pk]), follow=True).status_code == 200


def test_an_old_form_saves_only_what_its_user_changed(admin_client):
    path = f"/admin/sales/sale/{make_sale(stock=1).pk}/change/"
    old = form_of(admin_client.get(path))
    admin_client.post(path, old | {"paused": "on", "offers-0-price": "7.50", "ships_to": ["VN"]})
    admin_client.post(path, old | {"name": "A new title"})
    saved = Sale.objects.values_list("name", "paused", "ships_to", "offers__price")
    assert saved.get() == ("A new title", True, ["VN"], 750)

    fresh = form_of(admin_client.get(path))
    del fresh["paused"], fresh["ships_to"]
    admin_client.post(path, fresh)
    assert saved.get() == ("A new title", False, [], 750)


def test_a_nul_in_a_query_is_a_bad_request(admin_client):
    assert admin_client.get("/admin/orders/order/?status__exact=%00").status_code == 400
