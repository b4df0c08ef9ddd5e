"""Forms that stay open while a colleague or a shopper changes things, and forms that are sent twice."""

import threading
from contextlib import nullcontext
from datetime import timedelta

import pytest
from django.contrib.auth.models import Group
from django.contrib.messages import get_messages
from django.db import OperationalError, connection, transaction
from django.utils import timezone

from shop.accounts.models import User
from shop.catalog.images import add_image
from shop.catalog.models import Product, ProductImage, Variant
from shop.checkout.draft import Draft
from shop.dashboard import offering
from shop.dashboard.admin import catalog, catalog_variants, sale_offers
from shop.infra.refusals import Refusal
from shop.infra.storage import media
from shop.orders.models import Order
from shop.orders.steps import cancel_order, lock_order, pay_order
from shop.pricing.models import DiscountCode, ShippingRate, TaxRate
from shop.sales.models import Offer, Sale
from shop.warehouse.models import ApiKey
from tests.catalog.files import picture
from tests.support.forms import form_of
from tests.support.patience import wait_until
from tests.support.racing import meanwhile, race
from tests.support.selling import buy, differences, make_buyer, make_sale, stock_of

from .staff import signed_in_as

pytestmark = pytest.mark.django_db(transaction=True)

NEW_PRODUCT = "/admin/catalog/product/add/"
KETTLE = {"name": "Kettle", "variants-0-sku": "K", "variants-0-list_price": "30"}


class OpenForm:
    """In a window of its own."""

    def __init__(self, thing, client=None):
        self.client = client or signed_in_as("Sale manager")
        is_path = isinstance(thing, str)
        self.path = thing if is_path else f"/admin/{thing._meta.app_label}/{thing._meta.model_name}/{thing.pk}/change/"
        self.fields = form_of(self.client.get(self.path))

    def send(self, changes=None):
        return self.client.post(self.path, self.fields | (changes or {}))

    def save(self, changes=None):
        """What the user is told of a save that succeeds."""
        response = self.send(changes)
        assert response.status_code == 302, response.context["errors"]
        return told(response)

    def refused(self, changes=None):
        """The errors, each of which the page must show. It becomes the open form."""
        response = self.send(changes)
        assert response.status_code == 200
        errors = " ".join(map(str, response.context["errors"]))
        assert 'class="errorlist' in response.text
        self.fields = form_of(response)
        return errors


def told(response):
    return " ".join(map(str, get_messages(response.wsgi_request)))


def tee(*names):
    product = Product.objects.create(name="Tee")
    Variant.objects.bulk_create(Variant(product=product, sku=f"T-{name}", name=name, list_price=2000) for name in names)
    return product


def test_an_offer_that_is_ordered_after_delete_was_ticked_is_withdrawn_and_its_orders_stand():
    form = OpenForm(make_sale(stock={"A": 5, "B": 1}))
    paid, cancelled = buy(make_buyer()), buy(make_buyer())
    assert "Product A (A) is withdrawn for good" in form.save({"offers-0-DELETE": "on"})
    assert (stock_of(), differences()) == ((0, 2, 0), [])

    with transaction.atomic():
        pay_order(lock_order(paid.id))
    cancel_order(order_id=cancelled.id, customer_id=cancelled.customer_id)
    with pytest.raises(Refusal):
        buy(make_buyer())
    assert buy(make_buyer(), {"B": 1})
    assert Order.objects.get(pk=paid.pk).status == "paid"

    again = {"offers-2-0-variant": Variant.objects.get(sku="A").pk, "offers-2-0-price": "1", "offers-2-0-units": "1"}
    assert "withdrawn from the sale for good" in form.refused(again)


def test_an_order_that_arrives_while_the_form_is_being_saved_stands_too(monkeypatch):
    form, buyer = OpenForm(make_sale(stock=5)), make_buyer()
    meanwhile(monkeypatch, sale_offers, "take_out", lambda: buy(buyer))
    assert "withdrawn" in form.save({"offers-0-DELETE": "on"})
    assert (Order.objects.count(), stock_of(), differences()) == (1, (0, 1, 0), [])


@pytest.mark.parametrize("control", [False, True])
def test_an_offer_is_taken_out_while_its_first_order_is_half_written(monkeypatch, settings, admin_user, control):
    settings.CHECKOUT_STRATEGY = "select_for_update"
    offer, buyer, is_written, save = make_sale(stock=5).offers.get(), make_buyer(), threading.Event(), Draft.save
    if control:
        monkeypatch.setattr(offering, "_lock", lambda offer: None)

    def save_and_linger(draft):
        save(draft)
        is_written.set()
        wait_until(lambda: connection.cursor().execute("SELECT FROM pg_locks WHERE NOT granted").rowcount)

    def take_out():
        is_written.wait(60)
        with transaction.atomic():
            offering.take_out(offer, by=admin_user)

    monkeypatch.setattr(Draft, "save", save_and_linger)
    with pytest.raises(OperationalError, match="deadlock") if control else nullcontext():
        race([lambda: buy(buyer), take_out])
        assert (Offer.objects.get().withdrawn_at is not None, stock_of(), differences()) == (True, (0, 1, 0), [])


def test_a_price_typed_for_an_offer_that_a_colleague_withdrew_is_not_saved_and_the_user_is_told():
    sale = make_sale(stock=5)
    buy(make_buyer())
    mine = OpenForm(sale)
    OpenForm(sale).save({"offers-0-DELETE": "on"})
    assert "Withdrawn while this form was open" in mine.save({"offers-0-price": "5"})
    assert (Offer.objects.get().price, Offer.objects.on_sale().count()) == (1000, 0)
    assert "Withdrawn while" not in OpenForm(sale).save()


def test_a_sale_is_saved_after_a_colleague_deleted_an_offer():
    sale = make_sale(stock={"A": 1, "B": 1, "C": 1})
    mine = OpenForm(sale)
    OpenForm(sale).save({"offers-0-DELETE": "on"})
    assert "Product A (A) was deleted" in mine.save({"offers-0-price": "1", "offers-2-price": "3"})
    assert dict(Offer.objects.values_list("variant__sku", "price")) == {"B": 1000, "C": 300}


def test_a_product_is_saved_after_a_colleague_deleted_a_variant_and_an_image():
    media().ensure_bucket()
    product = tee("S", "M")
    first, second = (add_image(product=product, file=picture()) for _ in range(2))
    OpenForm(product).save({"variants-1-image": first.pk})
    assert Variant.objects.get(sku="T-M").image == first
    mine = OpenForm(product)
    OpenForm(product).save({"variants-0-DELETE": "on", "images-0-DELETE": "on"})

    assert "just been deleted" in OpenForm(product).refused({"variants-0-image": first.pk})
    typed = {"variants-1-name": "Medium", "images-1-description": "Back", "images-2-upload": picture()}
    assert "greater than or equal to 0" in mine.refused(typed | {"variants-1-list_price": "-1"})
    mine.save({"variants-0-list_price": "21"})
    assert list(Variant.objects.values_list("sku", "name", "list_price", "image")) == [("T-M", "Medium", 2100, None)]
    assert [(each == second, each.description) for each in ProductImage.objects.all()] == [(True, "Back"), (False, "")]


def test_two_colleagues_cannot_delete_the_last_two_variants_between_them():
    mine = OpenForm(product := tee("S", "M"))
    OpenForm(product).save({"variants-0-DELETE": "on"})
    assert "needs a variant" in mine.refused({"variants-1-DELETE": "on"})


def test_a_variant_or_product_that_a_sale_has_is_kept_and_the_sale_is_named():
    make_sale(stock=1)
    form = OpenForm(product := Product.objects.get())
    assert "A is in the sale “Drop”" in form.refused({"variants-0-DELETE": "on"})
    assert "the sale “Drop”" in form.client.post(f"/admin/catalog/product/{product.pk}/delete/", {"post": "yes"}).text


def test_renaming_a_sku_that_is_on_sale_says_what_that_breaks():
    make_sale(stock=1)
    assert "no longer work in “Drop”" in OpenForm(Product.objects.get()).save({"variants-0-sku": "B"})


PRICING = [
    (ShippingRate, {"name": "Post", "fee": 500}, {"name": "Courier"}, {"fee": "7"}),
    (TaxRate, {"name": "VAT", "country": "GB", "percent": 20}, {"name": "Tax"}, {"percent": "7"}),
    (DiscountCode, {"code": "TEN", "percent": 10}, {"code": "SEVEN"}, {"percent": "7"}),
]


@pytest.mark.parametrize(("model", "stored", "mine", "theirs"), PRICING)
def test_a_rate_or_code_keeps_a_colleagues_change_and_can_be_added_back_if_they_delete_it(model, stored, mine, theirs):
    form = OpenForm(row := model.objects.create(**stored))
    OpenForm(row).save(theirs)
    form.save(mine)
    assert model.objects.values_list(*mine, *theirs).get() in [(*mine.values(), seven) for seven in (7, 700)]

    form = OpenForm(row)
    model.objects.all().delete()
    assert "deleted while you had it open" in form.refused(mine)
    assert not model.objects.exists()
    form.path = form.path.replace(f"{row.pk}/change", "add")
    form.save()
    assert model.objects.values(*mine).get() == mine


def test_a_form_for_a_product_that_is_gone_says_so():
    form = OpenForm(product := tee("S"))
    delete = f"/admin/catalog/product/{product.pk}/delete/"
    form.client.post(delete, {"post": "yes"})
    assert "deleted already" in told(form.client.post(delete, {"post": "yes"}))
    assert "was deleted while you had it open" in form.save({"name": "Shirt"})
    assert not Product.objects.exists()


def test_confirming_the_deletion_of_a_sale_that_has_just_been_ordered_from_says_what_to_do():
    sale, manager = make_sale(stock=1), signed_in_as("Sale manager")
    assert manager.get(delete := f"/admin/sales/sale/{sale.pk}/delete/").status_code == 200
    buy(make_buyer())
    assert "End it in its control room" in told(manager.post(delete, {"post": "yes"}))


def test_an_old_form_does_not_let_a_blocked_account_back_in(admin_client):
    form = OpenForm(buyer := make_buyer(), admin_client)
    User.objects.filter(pk=buyer.pk).update(is_active=False)
    form.save()
    assert not User.objects.get(pk=buyer.pk).is_active


def test_a_first_role_is_saved_from_the_page_that_showed_another_mistake(admin_client):
    user, role = make_buyer(), Group.objects.create(name="Packers")
    page = f"/admin/accounts/user/{user.pk}/change/"
    refused = admin_client.post(page, form_of(admin_client.get(page)) | {"groups": [role.pk], "user_permissions": [0]})
    assert refused.status_code == 200
    assert admin_client.post(page, form_of(refused) | {"is_staff": "on"}).status_code == 302
    assert list(user.groups.all()) == [role]


def test_a_list_price_cannot_fall_under_an_offer_until_its_sale_is_over_nor_the_sale_then_reopen():
    sale = make_sale(stock=1, starts_at=timezone.now() - timedelta(hours=2))
    product = OpenForm(Product.objects.get())
    assert "The sale “Drop” offers A at $10.00" in product.refused({"variants-0-list_price": "9.99"})
    product.save({"variants-0-list_price": "10"})

    Sale.objects.update(ends_at=timezone.now())
    product.save({"variants-0-list_price": "4"})
    form = OpenForm(sale)
    assert "list price has fallen" in form.refused({"ends_at": ""})
    form.save({"offers-0-price": "4"})


@pytest.mark.parametrize("locks", [True, False])
def test_a_list_price_and_an_offers_price_cannot_cross(monkeypatch, locks):
    """Each waits, once checked, for the other to be checked too. Without the lock, both then save."""
    sale, both_checked = make_sale(stock=1), threading.Barrier(2)

    def save_existing(original):
        def waiting(*args, **kwargs):
            try:
                both_checked.wait(timeout=1 if locks else 30)
            except threading.BrokenBarrierError:
                assert locks
            return original(*args, **kwargs)

        return waiting

    for rows in (catalog_variants.VariantRows, sale_offers.Offers):
        monkeypatch.setattr(rows, "save_existing", save_existing(rows.save_existing))
    if not locks:
        monkeypatch.setattr(catalog_variants, "lock_list_prices", list)
    product, offers = OpenForm(Product.objects.get()), OpenForm(sale)
    race([lambda: product.send({"variants-0-list_price": "12"}), lambda: offers.send({"offers-0-price": "18"})])
    price, list_price = Offer.objects.values_list("price", "variant__list_price").get()
    assert (price, list_price) in ([(1000, 1200), (1800, 2000)] if locks else [(1800, 1200)])


def test_skus_and_names_must_differ_by_more_than_letter_case():
    form = OpenForm(tee("S", "M", "Đỏ"))
    row = {"variants-TOTAL_FORMS": 4, "variants-3-sku": "T-L", "variants-3-name": "L", "variants-3-list_price": "1"}
    assert "T-S already exists, in “Tee”" in form.refused(row | {"variants-3-sku": "t-s"})
    assert "T-Đỏ already exists" in form.refused(row | {"variants-3-sku": "t-đỏ"})
    assert "is named “M”" in form.refused(row | {"variants-3-name": "m"})
    form.save(row | {"variants-0-sku": "t-s", "variants-1-name": "S", "variants-0-name": "M"})

    twins = {"variants-TOTAL_FORMS": 2, "variants-1-sku": "k", "variants-1-list_price": "1"}
    errors = OpenForm(NEW_PRODUCT).refused(KETTLE | twins)
    assert ("K is in another row" in errors, "has no name" in errors) == (True, True)


def test_a_product_that_already_has_such_twins_can_be_edited():
    product = tee("M", "m")
    OpenForm(product).save({"name": "Shirt", "variants-1-list_price": "5"})
    assert list(Variant.objects.values_list("list_price", flat=True)) == [2000, 500]


@pytest.mark.parametrize("locks", [True, False])
def test_two_colleagues_cannot_add_one_sku_in_two_cases(monkeypatch, locks):
    both_checked, save_model = threading.Barrier(2), catalog.ProductAdmin.save_model

    def waiting(*args):
        try:
            both_checked.wait(timeout=1 if locks else 30)
        except threading.BrokenBarrierError:
            assert locks
        save_model(*args)

    monkeypatch.setattr(catalog.ProductAdmin, "save_model", waiting)
    if not locks:
        monkeypatch.setattr(catalog, "lock_skus", lambda: None)
    one, other = OpenForm(NEW_PRODUCT), OpenForm(NEW_PRODUCT)
    race([lambda: one.send(KETTLE), lambda: other.send(KETTLE | {"variants-0-sku": "k"})])
    assert Variant.objects.count() == (1 if locks else 2)


@pytest.mark.parametrize("price", ["sNaN", "NaN", "-Infinity", "1e999999999"])
def test_a_price_that_is_no_amount_is_refused(price):
    sale = make_sale(stock=1)
    assert OpenForm(Product.objects.get()).refused({"variants-0-list_price": price})
    for field in ("offers-0-price", "offers-2-0-price", "shipping_fee"):
        assert OpenForm(sale).refused({field: price})
    assert OpenForm(TaxRate.objects.create(name="VAT", country="GB", percent=20)).refused({"percent": price})


def add_forms():
    offer = {"offers-0-variant": tee("S").variants.get().pk, "offers-0-price": "1", "offers-0-units": "1"}
    yield NEW_PRODUCT, KETTLE, Product.objects.filter(name="Kettle")
    yield "/admin/sales/sale/add/", {"name": "Drop", "slug": "drop"} | offer, Sale.objects
    yield "/admin/pricing/shippingrate/add/", {"name": "Post", "fee": "5"}, ShippingRate.objects
    yield "/admin/pricing/taxrate/add/", {"name": "VAT", "country": "GB", "percent": "20"}, TaxRate.objects
    yield "/admin/pricing/discountcode/add/", {"code": "TEN", "percent": "10"}, DiscountCode.objects


def test_a_double_tap_on_save_adds_one_and_both_answers_say_so():
    for path, typed, rows in add_forms():
        form = OpenForm(path)
        answers = [*race([lambda form=form, typed=typed: form.send(typed)] * 2), form.send(typed)]
        assert [each.status_code for each in answers] == [302] * 3, path
        assert len({each.url for each in answers}) == rows.count() == 1
        assert all(told(each).count("added successfully") == 1 for each in answers)


def test_without_its_key_the_same_form_is_checked_again():
    form = OpenForm(NEW_PRODUCT)
    form.save(KETTLE)
    assert "already exists" in form.refused(KETTLE | {"page_key": ""})


def test_one_page_can_save_other_values_and_then_its_first_again():
    form = OpenForm(tee("S"))
    for name in ("Shirt", "Top", "Shirt"):
        form.save({"name": name})
        assert Product.objects.get().name == name


def test_a_double_tap_makes_one_api_key_and_says_what_to_do_if_it_was_not_seen(admin_client):
    form = OpenForm("/admin/warehouse/apikey/add/", admin_client)
    typed = {"name": "Warehouse", "role": signed_in_as("Viewer").user.groups.get().pk}
    assert form.send(typed).status_code == 200
    assert "revoke that and add another" in form.save(typed)
    assert ApiKey.objects.count() == 1


def test_all_of_a_products_variants_go_into_a_sale_at_once():
    small, medium, large = tee("S", "M", "L").variants.all()
    Variant.objects.filter(pk=large.pk).update(list_price=999)
    form = OpenForm("/admin/sales/sale/add/")
    row = {"offers-0-variant": small.pk, "offers-0-all_variants": "on", "offers-0-units": "4"}
    own_row = {"offers-TOTAL_FORMS": 2, "offers-1-variant": medium.pk, "offers-1-price": "3", "offers-1-units": "1"}
    assert "Give a price, or a percentage" in form.refused({"name": "Drop", "slug": "drop"} | row | own_row)
    assert "list price of T-L, $9.99" in form.refused({"offers-0-price": "15"})
    assert "not both" in form.refused({"offers-0-percent_off": "25"})
    form.save({"offers-0-price": ""})
    offers = Offer.objects.values_list("variant__sku", "price", "stock__available")
    assert (list(offers), differences()) == ([("T-S", 1500, 4), ("T-L", 749, 4), ("T-M", 300, 1)], [])
    sale = Sale.objects.get()
    assert sale.journal.filter(text="Put up 4 of each of 2 variants of Tee at $7.49 to $15.00.").exists()

    again = {name.replace("offers-", "offers-2-"): value for name, value in (row | {"offers-0-price": "1"}).items()}
    assert "All its variants are in the sale already" in OpenForm(sale).refused(again)
    Variant.objects.create(product=small.product, sku="T-XL", name="XL", list_price=2000)
    OpenForm(sale).save(again)
    assert offers.last() == ("T-XL", 100, 4)


def test_a_product_and_a_sale_of_2000_are_edited_a_page_at_a_time(django_assert_max_num_queries):
    product, sale = tee(*map(str, range(2000))), make_sale(stock={})
    everything = {"variant": product.variants.first().pk, "all_variants": "on", "price": "9", "units": "2"}
    form = OpenForm(sale)
    with django_assert_max_num_queries(60):
        form.save({f"offers-2-0-{name}": value for name, value in everything.items()})

    with django_assert_max_num_queries(40):
        last_page = OpenForm(f"{form.path}?offers-page=40", form.client)
    assert last_page.send({"offers-49-price": "8", "_continue": "1"}).url == last_page.path
    found = OpenForm(f"/admin/catalog/product/{product.pk}/change/?variants-q=t-1999")
    assert "is named “0”" in found.refused({"variants-0-name": "0"})
    found.save({"variants-0-name": "Last"})
    assert Offer.objects.values_list("variant__name", "variant__sku").get(price=800) == ("Last", "T-1999")
    assert (Offer.objects.count(), differences()) == (2000, [])
    with django_assert_max_num_queries(60):
        assert "Offers: 2000" in form.client.get(form.path.replace("change", "delete")).text


def test_the_fullest_forms_stay_under_djangos_limit_on_fields(settings):
    product = tee(*map(str, range(51)))
    ProductImage.objects.bulk_create(ProductImage(product=product, file=f"{n}.png") for n in range(21))
    sale = make_sale(stock={})
    Sale.objects.update(ships_to=list(sale.destinations))
    offering.put_up(sale, dict(Variant.objects.values_list("pk", "list_price")), units=1, by=make_buyer())
    for thing in (product, sale):
        form = OpenForm(thing)
        page = form.client.get(form.path)
        count = page.text.count('name="initial-ships_to"') + 10  # And buttons and text areas.
        count += sum(len(value) if isinstance(value, list) else 1 for value in form.fields.values())
        for rows in (each.formset for each in page.context["inline_admin_formsets"]):
            count += len(rows.initial_forms) + max(0, rows.max_num - len(rows)) * (len(rows.empty_form.fields) - 1)
        assert count <= settings.DATA_UPLOAD_MAX_NUMBER_FIELDS == 1000
