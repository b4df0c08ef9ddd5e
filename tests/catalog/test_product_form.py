import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from botocore.config import Config
from django.contrib.auth.models import Permission
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from deploy.local.ports import HOST
from shop.accounts.models import User
from shop.catalog.images import add_image
from shop.catalog.models import Product, ProductImage, Variant
from shop.dashboard.admin import catalog, catalog_images
from shop.infra.storage import MediaStorage, media
from tests.support.forms import form_of

from .files import HEADER, catalogue, load, picture

pytestmark = pytest.mark.django_db

PRODUCTS = "/admin/catalog/product/"
ADD = f"{PRODUCTS}add/"
KETTLE = {"name": "Kettle", "variants-0-sku": "K", "variants-0-list_price": "30"}
SECOND_IMAGE = {"images-TOTAL_FORMS": 2, "images-1-position": 0}


def add(client, **fields):
    return client.post(ADD, form_of(client.get(ADD)) | KETTLE | SECOND_IMAGE | fields)


@pytest.mark.django_db(transaction=True)
def test_a_product_is_saved_with_its_images_and_no_transaction_waits_on_storage(admin_client, stored):
    in_transaction = []

    def note(**request):
        in_transaction.append(connection.in_atomic_block)

    (events := media().bucket.meta.client.meta.events).register("before-send", note)
    assert add(admin_client, **{"images-0-upload": picture(), "images-1-upload": picture()}).status_code == 302
    events.unregister("before-send", note)
    assert set(in_transaction) == {False}  # A slow upload is sent twice.
    assert set(Product.objects.values_list("images__file", flat=True)) == stored()


@pytest.mark.parametrize(
    ("price", "cause"), [("-1", "greater than or equal to 0"), ("1.005", "2 decimal places"), ("1e20", "less than")]
)
def test_an_impossible_price_is_refused_beside_its_field(admin_client, price, cause):
    variants = add(admin_client, **{"variants-0-list_price": price}).context["inline_admin_formsets"][0]
    assert cause in variants.formset.errors[0]["list_price"][0]
    assert not Product.objects.exists()


def test_a_refused_image_keeps_the_rest_of_the_form_and_the_other_image(admin_client, stored):
    page = add(admin_client, **{"images-0-upload": picture(), "images-1-upload": SimpleUploadedFile("a.png", b"no")})
    assert "not a JPEG, PNG, WebP, HEIC or AVIF" in page.text
    assert admin_client.post(ADD, form_of(page)).status_code == 302
    assert {Variant.objects.get(sku="K").product.images.get().file.name} == stored()


def test_with_storage_hanging_only_the_first_image_waits_for_it(admin_client, settings, monkeypatch):
    monkeypatch.setattr(catalog_images, "TIME_FOR_UPLOADS", 0.5)
    with socket.create_server((HOST, 0)) as deaf:
        options = settings.STORAGES["default"]["OPTIONS"] | {
            "endpoint_url": f"http://{HOST}:{deaf.getsockname()[1]}",
            "client_config": MediaStorage.client_config.merge(Config(read_timeout=0.3, retries={"max_attempts": 0})),
        }
        settings.STORAGES = settings.STORAGES | {"default": settings.STORAGES["default"] | {"OPTIONS": options}}
        page = add(admin_client, **{"images-0-upload": picture(), "images-1-upload": picture()})
    first, second = (errors["upload"][0] for errors in page.context["inline_admin_formsets"][1].formset.errors)
    assert ["storage is not answering" in first, "no time left" in second] == [True, True]
    assert (form_of(page)["name"], Product.objects.count()) == ("Kettle", 0)


def test_an_image_can_be_described_and_replaced_and_the_last_variant_stays(admin_client, stored):
    add(admin_client, **{"images-0-upload": picture()})
    old = ProductImage.objects.get()
    form = form_of(admin_client.get(path := f"{PRODUCTS}{old.product_id}/change/"))
    admin_client.post(path, form | {"images-0-description": "Steel"})
    assert ProductImage.objects.values_list("file", "description").get() == (old.file.name, "Steel")
    admin_client.post(path, form | {"images-0-upload": picture()})
    assert {ProductImage.objects.get().file.name} == stored() - {old.file.name}
    assert "needs a variant" in admin_client.post(path, form | {"variants-0-DELETE": "on"}).text


def test_a_form_opened_before_an_import_saves_only_what_its_user_changed(admin_client):
    load(HEADER + "K,Kettle,,,30\n")
    form = form_of(admin_client.get(path := f"{PRODUCTS}{Product.objects.get().pk}/change/"))
    load(HEADER + "K,Steel kettle,,,35\n")
    admin_client.post(path, form | {"description": "Quick", "variants-0-name": "Large"})
    assert catalogue() == [("K", "Steel kettle", "Large", "Quick", 3500)]


def test_a_viewer_sees_a_products_images_and_no_way_to_upload(client, stored):
    image = add_image(product=Product.objects.create(name="Kettle"), file=picture())
    client.force_login(viewer := User.objects.create_user("viewer@example.com", is_staff=True))
    viewer.user_permissions.set(Permission.objects.filter(codename__startswith="view_product"))
    page = client.get(f"{PRODUCTS}{image.product_id}/change/").text
    assert (image.url in page, "field-upload" in page) == (True, False)
    for path in (ADD, f"{PRODUCTS}{image.product_id}/change/"):
        assert client.post(path, {"images-0-upload": picture()}).status_code == 403
    assert stored() == {image.file.name}


@pytest.mark.django_db(transaction=True)
def test_a_sku_that_is_taken_while_the_form_is_saved_is_refused_beside_its_field(admin_client, monkeypatch):
    save_model = catalog.ProductAdmin.save_model

    def take_it():
        Variant.objects.create(product=Product.objects.create(name="Kettle"), sku="K", list_price=3000)
        connection.close()

    def save_second(*args):
        with ThreadPoolExecutor() as other_request:
            other_request.submit(take_it).result()
        save_model(*args)

    monkeypatch.setattr(catalog.ProductAdmin, "save_model", save_second)
    assert "already exists" in add(admin_client).text
    assert Product.objects.count() == 1


def test_the_pages_take_as_many_queries_for_many_rows_as_for_few(admin_client, stored):
    def queries(count):
        load(HEADER + "".join(f"P{n},Product {n},,,1\nV{n},Product 0,Size {n},,2\n" for n in range(count)))
        for product in Product.objects.all()[:3]:
            add_image(product=product, file=picture())
        with CaptureQueriesContext(connection) as captured:
            for path in (PRODUCTS, f"{PRODUCTS}{Product.objects.earliest('id').pk}/change/"):
                assert admin_client.get(path).status_code == 200
        return len(captured)

    queries(1)  # Fills Django's cache of content types.
    assert queries(1) == queries(12)
