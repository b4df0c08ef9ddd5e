import io
import json

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from shop.catalog.models import Product
from shop.sales.models import Sale

pytestmark = pytest.mark.django_db(transaction=True)


def demo_sale(*arguments):
    call_command("demo_sale", *arguments, stdout=(output := io.StringIO()))
    return json.loads(output.getvalue())


def test_demo_sale_makes_offers_and_signed_in_buyers(client):
    made = demo_sale("--slug=s", "--stock=7", "--offers=2", "--buyers=3", "--starts-in=60")
    sale = client.get("/api/v1/sales/s").json()
    assert sale["state"] == "upcoming"
    assert [(offer["sku"], offer["available"]) for offer in sale["offers"]] == [(sku, 7) for sku in made["skus"]]
    assert [
        Client(headers={"X-Session-Token": token}).get("/api/v1/orders").status_code for token in made["tokens"]
    ] == [200] * 3


@pytest.mark.parametrize(
    "bad", ["--slug=Bad Slug", "--stock=-1", "--limit=0", "--hold=0", "--buyers=x", "--slug=taken"]
)
def test_demo_sale_names_a_bad_option_and_makes_nothing(bad):
    demo_sale("--slug=taken", "--stock=1")
    with pytest.raises(CommandError, match=bad.split("=")[0]):
        demo_sale("--slug=s", "--stock=1", bad)
    assert Sale.objects.count() == 1


@pytest.mark.parametrize("command", [("demo_sale", "--slug=s", "--stock=1"), ("seed_demo",)])
def test_demo_data_is_refused_outside_demo_mode(settings, command):
    settings.DEMO_MODE = False
    with pytest.raises(CommandError, match="DEMO_MODE"):
        call_command(*command)


def test_the_demo_has_a_sale_of_each_kind_and_a_last_console(client):
    call_command("seed_demo", stdout=io.StringIO())
    midnight, encore, last = (client.get(f"/api/v1/sales/{slug}").json() for slug in ("midnight", "encore", "last-one"))
    assert [sale["state"] for sale in (midnight, encore, last)] == ["open", "upcoming", "open"]
    assert [offer["available"] for offer in last["offers"]] == [1]
    assert Sale.objects.get(slug="encore").queue_rate
    kinds = {"raffle": "draws_at", "second-chance": "has_waitlist", "members": "needs_code"}
    assert all(client.get(f"/api/v1/sales/{slug}").json()[mark] for slug, mark in kinds.items())
    assert not Sale.objects.get(slug="secret").is_published
    assert not Product.objects.filter(images=None).exists()
