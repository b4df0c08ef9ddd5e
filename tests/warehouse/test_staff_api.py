import io
import re

import pytest
from django.contrib.auth.models import Group, Permission
from django.core.management import CommandError, call_command
from django.test import Client

from shop.api.schemas import OrderOut
from shop.infra.outbox.delivery import deliver_due
from shop.orders.steps import fulfil_order
from shop.warehouse.models import ApiKey
from tests.dashboard.staff import signed_in_as, write_order
from tests.support.api import Shopper, problem
from tests.support.paying import ADDRESS
from tests.support.racing import race
from tests.support.selling import differences, stock_of

from .orders import bought, fresh, page_of, paid_order

STAFF, KEYS = "/api/v1/staff/orders", "/admin/warehouse/apikey/"


def new_key(role):
    call_command("api_key", role=role, stdout=(printed := io.StringIO()))
    [key] = printed.getvalue().splitlines()
    return key


class Program(Client):
    def __init__(self, key):
        super().__init__(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {key}"})

    def send(self, order, step, body=None, key="k"):
        return self.post(f"{STAFF}/{order.id}/{step}", body or {}, "application/json", headers={"Idempotency-Key": key})

    def ids(self, **query):
        return [each["id"] for each in self.get(STAFF, query).json()["items"]]


@pytest.mark.parametrize(
    ("role", "answers"),
    [("Viewer", [403, 403, 403]), ("Fulfilment", [200, 200, 403]), ("refunds", [403, 403, 201])],
)
def test_a_key_may_do_what_its_role_may(till, sale, role, answers):
    order, program = bought(till), Program(new_key(role))
    assert program.ids(status="paid") == [str(order.id)]
    assert [program.send(order, step).status_code for step in ("accept", "fulfil", "refunds")] == answers


def test_only_a_live_key_opens_the_staff_routes_and_it_opens_no_others(sale, admin_client):
    key = new_key("Viewer")
    assert key not in str(ApiKey.objects.values().get())
    assert (Program(key).get(STAFF).status_code, Program(key).get("/api/v1/orders").status_code) == (200, 401)
    admin_client.post(KEYS, {"action": "revoke", "_selected_action": ApiKey.objects.get().pk})
    for client in (Program(key), Program(key[:-1]), Program("é"), Program(""), Client(), Shopper(), admin_client):
        assert problem(client.get(STAFF)) == (401, "not_signed_in")
    with pytest.raises(CommandError, match="Fulfilment, Refunds"):
        new_key("Nobody")


def test_only_an_owner_makes_keys_and_sees_each_once(sale, admin_client):
    form, manager = {"name": "Depot", "role": Group.objects.get(name="Refunds").pk}, signed_in_as("Sale manager")
    manager.user.user_permissions.set(Permission.objects.all())
    assert (manager.post(f"{KEYS}add/", form).status_code, manager.get(KEYS).status_code) == (403, 403)
    [key] = re.findall(r"dbk_[\w-]{43}", admin_client.post(f"{KEYS}add/", form).text)
    assert Program(key).get(STAFF).status_code == 200
    assert key not in admin_client.get(f"{KEYS}{ApiKey.objects.get().pk}/change/").text


def test_an_order_has_its_address_and_all_that_its_buyer_is_given(till, sale):
    order = bought(till)
    [given] = Program(new_key("Viewer")).get(STAFF).json()["items"]
    buyers = OrderOut.of(order).model_dump(mode="json")
    shared = [
        "id",
        "status",
        "payment_status",
        "shipping_fee",
        "discount",
        "tax",
        "total",
        "refunded",
        "tracking_number",
    ]
    assert [given[name] for name in shared] == [buyers[name] for name in shared]
    assert (ADDRESS.items() <= given["address"].items(), given["lines"][0]["to_ship"]) == (True, 1)


def test_paging_misses_nothing_while_orders_ship_and_paid_means_fit_to_ship(sale):
    disputed, orders = paid_order(sale, dispute="open"), [paid_order(sale) for _ in range(5)]
    write_order(sale)
    program, seen, query = Program(new_key("Fulfilment")), [], {"status": "paid", "limit": 2}
    assert (program.ids(status="disputed"), program.ids(sale="other")) == ([str(disputed.id)], [])
    assert [problem(program.send(disputed, step)) for step in ("accept", "fulfil")] == [(409, "disputed")] * 2
    assert program.send(orders[0], "accept").json()["sent_to_warehouse_at"]
    assert program.ids(with_warehouse=True) == [str(orders[0].id)]
    while query.get("after", "") is not None:
        page = program.get(STAFF, query).json()
        for each in page["items"]:
            seen.append(each["id"]), fulfil_order(order_id=each["id"])
        query["after"] = page["next"]
    assert seen == [str(order.id) for order in reversed(orders)]


def test_shipping_may_be_repeated_but_not_changed(sale, admin_client, mailoutbox):
    order, program = paid_order(sale), Program(new_key("Fulfilment"))
    for bad in ({"tracking": "1"}, {"tracking_number": "1\0"}, {"tracking_url": "javascript:1"}, {"carrier": "\ud83d"}):
        assert problem(program.send(order, "fulfil", bad)) == (422, "invalid")
    body = {"carrier": "UPS", "tracking_number": "1Z"}
    assert [program.send(order, "fulfil", body).json()["tracking_number"] for _ in range(2)] == ["1Z", "1Z"]
    assert problem(program.send(order, "fulfil", body | {"tracking_number": "2"})) == (409, "wrong_state")
    deliver_due()
    assert (len(mailoutbox), admin_client.get(page_of(order)).text.count("API key Fulfilment key")) == (1, 1)


def test_a_refund_is_made_once_for_a_key_and_never_for_more_than_is_left(till, sale):
    order, key = bought(till, 2), new_key("Refunds")
    program = Program(key)
    for bad in (
        {"amount": None},
        {"ammount": 1},
        {"amount": 0},
        {"amount": 1.5},
        {"lines": [{"sku": "B", "quantity": 1}]},
    ):
        assert problem(program.send(order, "refunds", bad)) == (422, "invalid")
    repeats = race([lambda: Program(key).send(order, "refunds", {"amount": 700})] * 3)
    assert sorted(each.status_code for each in repeats) == [200, 200, 201]
    assert problem(program.send(order, "refunds", {"amount": 1})) == (422, "key_reused")
    assert problem(program.send(order, "refunds", {"amount": 1801}, key="2")) == (409, "more_than_is_left")
    unit = program.send(order, "refunds", {"lines": [{"sku": "A", "quantity": 1}], "restock": True}, key="3").json()
    assert (unit["amount"], unit["state"], unit["order"]["lines"][0]["to_ship"]) == (1000, "owed", 1)
    deliver_due()
    assert (fresh(order).refunded, till.kept(order), stock_of(), differences()) == (1700, 800, (19, 0, 1), [])
