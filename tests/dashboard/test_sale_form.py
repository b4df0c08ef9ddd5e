from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from shop.catalog.models import Product, Variant
from shop.payments.gateways.demo import DemoGateway
from shop.sales.models import Sale
from tests.support.forms import form_of
from tests.support.selling import make_sale

from .staff import room, signed_in_as, write_order

pytestmark = pytest.mark.django_db

ADD = "/admin/sales/sale/add/"
NEXT_YEAR = timezone.now().year + 1
IMPOSSIBLE = [
    ({"starts_at": f"{NEXT_YEAR}-05-02T10:00", "ends_at": f"{NEXT_YEAR}-05-01T10:00"}, "ends_at", "after it starts"),
    ({"ends_at": "2020-01-01T10:00"}, "ends_at", "has passed"),
    ({"starts_at": "0001-01-01T00:00"}, "starts_at", "more than a day ago"),
    ({"starts_at": "9999-12-31T23:59"}, "starts_at", "Check the year"),
    ({"starts_at": f"{NEXT_YEAR}-02-30T10:00"}, "starts_at", "valid date"),
    ({"starts_at": "2027-03-28T02:30"}, "starts_at", "Europe/Berlin"),  # The clocks skip that hour.
    ({"limit": "0"}, "limit", "equal to 1"),
    ({"limit": "9" * 12}, "limit", "less than"),
    ({"hold_seconds": "10"}, "hold_seconds", "in seconds"),
    ({"queue_rate": "0"}, "queue_rate", "greater than"),
    ({"asks_challenge": "on"}, "asks_challenge", "needs a waiting room"),
    ({"shipping_fee": "-1"}, "shipping_fee", "equal to 0"),
    ({"offers-0-price": "30.01"}, "offers-0-price", "above the list price, $30.00"),
    ({"offers-0-price": "1.005"}, "offers-0-price", "decimal places"),
    ({"offers-0-units": "-1"}, "offers-0-units", "equal to 0"),
]


@pytest.fixture
def manager():
    return signed_in_as("Sale manager")


@pytest.fixture
def filled(manager, settings):
    settings.TIME_ZONE = "Europe/Berlin"
    variant = Variant.objects.create(product=Product.objects.create(name="Kettle"), sku="K", list_price=3000)
    offer = {"offers-0-variant": variant.pk, "offers-0-price": "12.50", "offers-0-units": "3"}
    return form_of(manager.get(ADD)) | {"name": "Drop", "slug": "drop"} | offer


def problems(response):
    """By the name of the field that each is shown beside."""
    forms = [response.context["adminform"].form, *response.context["inline_admin_formsets"][-1].formset.forms]
    return {field.html_name: " ".join(field.errors) for form in forms for field in form if field.errors}


def test_impossible_times_prices_and_limits_are_refused_beside_the_field(manager, filled):
    for entered, field, words in IMPOSSIBLE:
        found = problems(manager.post(ADD, filled | entered))
        assert (list(found), words in found[field]) == ([field], True), found
    assert not Sale.objects.exists()


def test_a_sale_needs_an_offer_and_takes_a_variant_once(manager, filled):
    empty = filled | {f"offers-0-{name}": "" for name in ("variant", "price", "units")}
    assert "needs something to sell" in manager.post(ADD, empty).text
    again = {name.replace("-0-", "-1-"): value for name, value in filled.items()} | {"offers-TOTAL_FORMS": 2}
    assert problems(manager.post(ADD, filled | again)) == {"offers-1-variant": "This is in the sale already."}


def test_times_are_entered_in_the_zone_that_the_form_names(manager, filled):
    assert "Starts (Europe/Berlin time)" in manager.get(ADD).text
    saved = manager.post(ADD, filled | {"starts_at": f"{NEXT_YEAR}-07-01T00:00"})
    sale = Sale.objects.get()
    assert (sale.starts_at, saved.url) == (datetime(NEXT_YEAR, 6, 30, 22, tzinfo=UTC), room(sale))


def test_an_old_sale_can_be_edited_and_the_journal_has_only_what_changed(manager):
    past = timezone.now().replace(second=7) - timedelta(days=30)
    sale = make_sale(stock={"A": 1, "B": 1}, starts_at=past, ends_at=past + timedelta(hours=1), hold_seconds=4)
    write_order(sale)
    page = f"/admin/sales/sale/{sale.pk}/change/"
    changes = {"limit": "", "offers-0-price": "7.5", "offers-1-DELETE": "on"}
    assert manager.post(page, form_of(manager.get(page)) | changes).status_code == 302
    assert [(entry.text, entry.made_by) for entry in sale.journal.reverse()] == [
        ("Changed “Limit for each customer” from 1 to none.", manager.user),
        ("Changed the price of Product A (A) from $10.00 to $7.50.", manager.user),
        ("Took Product B (B) out of the sale.", manager.user),
    ]
    assert Sale.objects.get().starts_at == past


def test_someone_who_only_looks_sees_prices_as_money():
    page = signed_in_as("Viewer").get(f"/admin/sales/sale/{make_sale(stock=1, shipping_fee=450).pk}/change/").text
    assert ("$4.50" in page, "$10.00" in page) == (True, True)


def test_the_home_page_leads_from_an_empty_shop_to_a_control_room(manager):
    assert ADD not in manager.get("/admin/").text.partition("</ol>")[0]
    Variant.objects.create(product=Product.objects.create(name="Kettle"), sku="K", list_price=3000)
    assert ADD in manager.get("/admin/").text.partition("</ol>")[0]
    sale = make_sale(stock=3)
    home = manager.get("/admin/").text
    assert ("first sale" in home, room(sale) in home, "3 available" in home) == (False, True, True)


def test_a_price_that_the_gateway_cannot_charge_is_refused(manager, filled, monkeypatch):
    monkeypatch.setattr(DemoGateway, "minimum", lambda gateway, currency: 50)
    cheap = filled | {"offers-0-price": "0.30"}
    assert "nothing under $0.50" in problems(manager.post(ADD, cheap))["offers-0-price"]
    assert manager.post(ADD, cheap | {"shipping_fee": "0.20"}).status_code == 302
