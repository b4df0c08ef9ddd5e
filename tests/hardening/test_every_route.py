"""Walks the table in `access.py`."""

import re
import uuid

import pytest
from django.contrib.auth.models import Group, Permission
from django.http import HttpResponse
from django.urls import get_resolver, path, resolve

from config import urls
from shop.orders.models import Order
from shop.storefront import paying
from tests.support.forms import form_of
from tests.support.routes import routes_in

from .access import LOOKERS, TABLE, VISITORS, writes
from .scene import BUYERS_STREET
from .snapshots import take_snapshot

ROWS = [row for rows in TABLE.values() for row in rows]


def routes_with_no_row(scene, patterns):
    walked = {resolve(scene.fill(row.address).partition("?")[0]).route for row in ROWS}
    return {route.pattern for route in routes_in(patterns)} - walked


def form_for(scene, row):
    return form_of(scene.visit("owner", "get", row.address)) | row.form if row.edits else row.form


def surprises(scene, rows):
    """Each answer that is not the table's, and each sight of the buyer's affairs by someone with no right to them."""
    for row in rows:
        form = form_for(scene, row)
        ids = [scene.fill(name) for name in ("{held}", "{charged}", "{paid}") if name not in row.address]
        private = [scene.people["buyer"].email, BUYERS_STREET, *ids]
        may_see = {"buyer", *(LOOKERS if row.address.startswith("/admin/") else ())}
        for method, expected in {"get": row.get, "post": row.post}.items():
            for visitor in VISITORS:
                reply, request = scene.visit(visitor, method, row.address, form), f"{method.upper()} {row.address}"
                if reply.answer != expected[visitor]:
                    yield f"{request} gives {visitor} {reply.answer}, not {expected[visitor]}"
                if visitor not in may_see and any(each in reply.text for each in private):
                    yield f"{request} shows {visitor} the buyer's order"


def rows_at(address):
    return [row for row in ROWS if row.address == address]


def test_every_route_has_a_row(scene):
    assert routes_with_no_row(scene, get_resolver().url_patterns) == set()
    with_a_new_one = [*urls.urlpatterns, path("new/", HttpResponse)]
    assert routes_with_no_row(scene, with_a_new_one) == {"new/"}


@pytest.mark.parametrize("part", TABLE)
def test_everyone_gets_what_the_table_says(scene, part):
    found = list(surprises(scene, TABLE[part]))
    assert not found, "\n".join(found)


def test_an_address_that_names_nothing_real_is_never_a_server_error(scene):
    errors = []
    for row in (row for row in ROWS if "{" in row.address):
        for nonsense in ("0", "9" * 30, uuid.UUID(int=1), "x-%E8%8C%B6", "%00"):
            address = re.sub(r"\{\w+\}", str(nonsense), row.address)
            for method in ("get", "post"):
                if str((reply := scene.visit("owner", method, address, row.form)).answer).startswith("5"):
                    errors.append(f"{method.upper()} {address} gives {reply.answer}")
    assert not errors, "\n".join(errors)


def test_a_form_full_of_nonsense_is_never_a_server_error(scene):
    errors = []
    for row in (row for row in ROWS if row.form):
        visitor = next((name for name in VISITORS if "writes" in str(row.post[name])), "owner")
        form = form_for(scene, row)
        for field in row.form:
            for nonsense in ("", "a\0", "9" * 300, *([None, [{}]] if row.address.startswith("/api/") else [])):
                if str(scene.visit(visitor, "post", row.address, form | {field: nonsense}).answer).startswith("5"):
                    errors.append(f"POST {row.address} with {field}={nonsense!r:.20}")
    assert not errors, "\n".join(errors)


def test_control_the_walk_notices_a_page_that_shows_anyones_order_and_a_role_that_may_do_more(scene, monkeypatch):
    monkeypatch.setattr(paying, "find_order", lambda order_id, customer_id: Order.objects.get(pk=order_id))
    Group.objects.get(name="Viewer").permissions.add(Permission.objects.get(codename="fulfil_order"))
    scene.snapshot = take_snapshot()
    assert set(surprises(scene, [*rows_at("/orders/{paid}/"), rows_at("/admin/orders/order/")[1]])) >= {
        "GET /orders/{paid}/ gives another customer 200, not 404",
        "GET /orders/{paid}/ shows another customer the buyer's order",
        f"POST /admin/orders/order/ gives Viewer {writes(302)}, not 302",
    }
