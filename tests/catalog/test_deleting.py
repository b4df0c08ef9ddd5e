import pytest

from shop.catalog.models import Product, Variant
from tests.dashboard.staff import signed_in_as

pytestmark = pytest.mark.django_db


@pytest.fixture
def variant():
    return Variant.objects.create(product=Product.objects.create(name="Mug"), sku="MUG", list_price=800)


def delete_on_its_page(client, thing):
    return client.post(f"/admin/catalog/{thing._meta.model_name}/{thing.pk}/delete/", {"post": "yes"})


def delete_from_its_list(client, thing):
    form = {"action": "delete_selected", "_selected_action": thing.pk, "post": "yes"}
    return client.post(f"/admin/catalog/{thing._meta.model_name}/", form)


@pytest.mark.parametrize("delete", [delete_on_its_page, delete_from_its_list])
def test_a_products_last_variant_goes_only_with_the_product(variant, delete):
    manager = signed_in_as("Sale manager")
    delete(manager, variant)
    assert Variant.objects.get() == variant
    delete(manager, variant.product)
    assert (Product.objects.count(), Variant.objects.count()) == (0, 0)
