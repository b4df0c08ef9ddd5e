from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from shop.orders.models import Order
from shop.snapshots import store
from tests.support.api import Shopper, problem
from tests.support.selling import make_sale, run_out_of_time, stock_of


def line(sku="A", quantity=1):
    return {"sku": sku, "quantity": quantity}


def test_an_order_is_placed_replayed_listed_and_cancelled(shopper):
    make_sale(stock=3, limit=2)
    placed = shopper.order({"lines": [line(quantity=2)]}, key="k")
    order = placed.json()
    assert placed.status_code == 201
    assert (order["status"], order["payment_status"], order["total"], order["currency"]) == (
        "held",
        "unpaid",
        2000,
        "USD",
    )
    assert order["lines"] == [{"sku": "A", "name": "Product A", "price": 1000, "quantity": 2}]

    replayed = shopper.order({"lines": [line(quantity=2)]}, key="k")
    assert (replayed.status_code, replayed.json()) == (200, order)
    assert problem(shopper.order(key="k")) == (422, "key_reused")
    assert shopper.get("/api/v1/orders").json() == {"items": [order], "count": 1}
    assert shopper.get(f"/api/v1/orders/{order['id']}").json() == order
    offer = Client().get("/api/v1/sales/drop").json()["offers"][0]
    assert (offer["sku"], offer["available"], offer["held"], offer["sold"]) == ("A", 1, 2, 0)

    for _ in range(2):
        assert shopper.post(f"/api/v1/orders/{order['id']}/cancel").json()["status"] == "cancelled"
    assert stock_of() == (3, 0, 0)


def test_a_hold_is_expired_by_the_clock_and_cannot_be_cancelled(shopper):
    make_sale(stock=1)
    path = f"/api/v1/orders/{shopper.order().json()['id']}"
    run_out_of_time(Order.objects.get())
    assert shopper.get(path).json()["status"] == "expired"
    assert problem(shopper.post(f"{path}/cancel")) == (409, "wrong_state")


def test_another_customers_order_does_not_exist(shopper):
    make_sale(stock=1)
    path, other = f"/api/v1/orders/{shopper.order().json()['id']}", Shopper()
    assert problem(other.get(path)) == problem(other.post(f"{path}/cancel")) == (404, "not_found")
    assert other.get("/api/v1/orders").json() == {"items": [], "count": 0}
    assert stock_of() == (0, 1, 0)


@pytest.mark.parametrize(
    ("terms", "quantity", "code"),
    [
        ({"stock": 0}, 1, "sold_out"),
        ({"stock": 5}, 2, "limit_reached"),
        ({"stock": 5, "paused": True}, 1, "not_open"),
        ({"stock": 5, "starts_at": timezone.now() + timedelta(days=1)}, 1, "not_open"),
    ],
)
def test_the_quick_no_costs_no_sql(shopper, monkeypatch, django_assert_num_queries, terms, quantity, code):
    monkeypatch.setattr(store, "REBUILD_EVERY_MS", 60_000)
    monkeypatch.setattr(store, "USABLE_FOR_MS", 60_000)
    make_sale(**terms)
    shopper.get("/api/v1/sales/drop")
    with django_assert_num_queries(0):
        assert problem(shopper.order({"lines": [line(quantity=quantity)]})) == (409, code)


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({}, "lines"),
        ({"lines": []}, "lines"),
        ({"lines": [line(f"S{number}") for number in range(51)]}, "lines"),
        ({"lines": [{"sku": "A"}]}, "lines.0.quantity"),
        *(({"lines": [line(quantity=bad)]}, "lines.0.quantity") for bad in (0, -1, 1.5, "1", True, None, 1001, 10**30)),
        *(({"lines": [line(bad)]}, "lines.0.sku") for bad in ("", "nope", "A\0", "\ud800", "x" * 65, 7, None)),
        ({"lines": [line(), line()]}, "lines.1.sku"),
        *((bad, "body") for bad in ("", "{", "[]", "null", b"\xff", "[" * 8000)),
    ],
    ids=lambda value: ascii(value)[:50],
)
def test_bad_input_names_the_field_and_changes_nothing(shopper, body, field):
    make_sale(stock=5, limit=5)
    response = shopper.order(body)
    assert problem(response) == (422, "invalid")
    assert list(response.json()["errors"]) == [field]
    assert field in response.json()["detail"]
    assert stock_of() == (5, 0, 0)


@pytest.mark.parametrize("key", ["", "k" * 256, "é"])
def test_a_bad_key_is_named(shopper, key):
    make_sale(stock=1)
    assert list(shopper.order(key=key).json()["errors"]) == ["Idempotency-Key"]


def test_a_body_past_the_limit_is_refused(shopper):
    assert problem(shopper.order({"lines": [line()], "padding": "x" * 16384})) == (413, "too_large")


@pytest.mark.parametrize("path", ["sales/none", "sales/a%00b", "sales/" + "x" * 300, "orders/7", "nothing"])
def test_what_does_not_exist_is_a_problem_too(shopper, path):
    assert problem(shopper.get(f"/api/v1/{path}")) == (404, "not_found")


def test_a_wrong_method_says_what_is_allowed(shopper):
    response = shopper.delete("/api/v1/orders")
    assert (problem(response), response["Allow"]) == ((405, "method_not_allowed"), "GET")


def test_the_openapi_document_and_its_page_are_served_from_here(client):
    document = client.get("/api/v1/openapi.json").json()
    responses = document["paths"]["/api/v1/sales/{slug}/orders"]["post"]["responses"]
    assert set(responses) == {"200", "201", "default"}
    assert "https://" not in client.get("/api/v1/docs").text


def test_a_nul_in_a_query_gets_a_problem_document_too(shopper):
    assert problem(shopper.get("/api/v1/orders?limit=%00")) == (422, "invalid")
