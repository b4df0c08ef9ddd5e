import io
from contextlib import nullcontext
from decimal import Decimal

import pytest
from django.core.management import CommandError, call_command

from shop.catalog.currency import stored_currency
from shop.catalog.models import Variant
from shop.orders.models import Order
from shop.preparing.starting import run_start_steps
from shop.sales.models import Offer, Sale
from shop.snapshots import store
from tests.support.api import problem
from tests.support.selling import buy, differences, make_buyer, make_sale

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def sale():
    """A $10 offer, usually $20, and $4.99 for shipping, in a shop that has started."""
    run_start_steps()
    return make_sale(stock=5, shipping_fee=499)


def change_currency(*arguments):
    call_command("change_currency", *arguments, stdout=io.StringIO())
    store.expire("drop")


def prices():
    return Offer.objects.get().price, Variant.objects.get().list_price, Sale.objects.get().shipping_fee


def test_a_shop_does_not_start_in_another_currency_than_its_prices(sale, settings):
    settings.CURRENCY = "JPY"
    with pytest.raises(SystemExit, match=r"prices are in USD.* change_currency JPY"):
        run_start_steps()
    assert (stored_currency(), prices()) == ("USD", (1000, 2000, 499))


@pytest.mark.parametrize(
    ("code", "rate", "converted"),
    [("JPY", "150", (1500, 3000, 749)), ("EUR", "0.92", (920, 1840, 459)), ("kwd", "0.307", (3070, 6140, 1532))],
)
def test_one_command_converts_the_prices_and_pauses_the_sales(sale, settings, code, rate, converted):
    order = buy(make_buyer())
    change_currency(code, f"--rate={rate}")
    settings.CURRENCY = code.upper()
    run_start_steps()

    assert prices() == converted
    assert Sale.objects.get().paused
    assert Order.objects.values_list("currency", "total").get(id=order.id) == ("USD", 1499)
    assert differences() == []


@pytest.mark.parametrize(
    ("code", "rate", "cause"),
    [
        ("USD", 1, "already"),
        ("JPY", Decimal(1) / 150, "would be 0"),
        ("KWD", 10**9, "too large"),
        ("XYZ", 1, "ISO 4217"),
        *(("EUR", bad, "above 0") for bad in ("0", "-1", "0,92", "nan", "inf")),
    ],
)
def test_a_bad_conversion_changes_nothing(sale, code, rate, cause):
    with pytest.raises(CommandError, match=cause):
        change_currency(code, f"--rate={rate}")
    assert (stored_currency(), prices(), Sale.objects.get().paused) == ("USD", (1000, 2000, 499), False)


def test_a_node_that_still_runs_in_the_old_currency_shows_and_saves_no_price(sale, client, admin_client):
    assert client.get("/api/v1/sales/drop").status_code == 200
    change_currency("JPY", "--rate=150")

    assert problem(client.get("/api/v1/sales/drop"))[0] == 503
    assert [client.get(path).status_code for path in ("/sales/drop/", "/")] == [503, 503]
    assert admin_client.post(f"/admin/sales/sale/{sale.pk}/control/", {"step": "resume"}).status_code == 503


def test_an_empty_shop_takes_the_setting(settings):
    run_start_steps()
    settings.CURRENCY = "JPY"
    run_start_steps()
    assert stored_currency() == "JPY"


@pytest.mark.parametrize("touch", [None, "a price", "an order"])
def test_only_an_untouched_demo_can_be_rebranded(settings, touch):
    run_start_steps()
    call_command("seed_demo", stdout=io.StringIO())
    offer = Offer.objects.filter(sale__slug="last-one")
    if touch == "a price":
        offer.update(price=8000)
    elif touch == "an order":
        buy(make_buyer(), {offer.get().variant.sku: 1}, sale="last-one")

    settings.CURRENCY = "EUR"
    with pytest.raises(SystemExit) if touch else nullcontext():
        run_start_steps()
    assert stored_currency() == ("USD" if touch else "EUR")
