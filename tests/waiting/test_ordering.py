from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from shop.accounts.identity import Identity
from shop.checkout.draft import draft_order
from shop.checkout.request import OrderRequest
from shop.infra.redis import state_redis
from shop.snapshots import store
from shop.snapshots.reading import current_availability
from shop.waiting import line
from shop.waiting.refusals import NotAdmitted
from tests.support.patience import wait_until
from tests.support.racing import race
from tests.support.selling import buy, make_buyer, make_sale

from .crowd import STEP, join, line_up, make_queue, pass_time, place_of


def test_a_turn_is_good_for_one_account_in_one_sale():
    make_queue()
    make_sale("other", stock={"B": 1}, queue_rate=1)
    admitted, waiting = line_up(2)
    for buyer, sku, sale in [(waiting, "A", "drop"), (make_buyer(), "A", "drop"), (admitted, "B", "other")]:
        with pytest.raises(NotAdmitted):
            buy(buyer, {sku: 1}, sale=sale)
    assert buy(admitted).status == "held"


def test_an_order_is_replayed_after_the_turn_is_over():
    make_queue(limit=2)
    [buyer] = line_up(1)
    order = buy(buyer, key="k")
    pass_time(STEP)
    assert buy(buyer, key="k").id == order.id
    with pytest.raises(NotAdmitted):
        buy(buyer, key="another")


def test_a_request_that_was_refused_in_its_turn_places_no_order_after_it(monkeypatch):
    make_queue(stock=1)
    [buyer] = line_up(1)
    store.remember_key("drop", OrderRequest(Identity.of(buyer), "drop", "k", {}).key_digest)  # Its write failed.
    pass_time(5 * STEP)
    with pytest.raises(NotAdmitted):
        buy(buyer, key="k")

    monkeypatch.setattr(line, "order", lambda *_: "go")
    monkeypatch.setattr("shop.checkout.precheck.admission_refusal", lambda *_: None)  # The control.
    assert buy(buyer, key="k").status == "held"


def test_a_retry_after_the_turn_waits_for_its_order_that_is_still_committing():
    make_queue()
    buyer = make_buyer()
    request = OrderRequest(Identity.of(buyer), "drop", "k", {"A": 1})
    draft = draft_order(request, current_availability("drop"))
    store.remember_key("drop", request.key_digest)
    with ThreadPoolExecutor() as thread:
        with transaction.atomic(), connection.cursor() as cursor:
            draft.save()
            retry = thread.submit(race, [lambda: buy(buyer, key="k")])
            wait_until(lambda: retry.done() or cursor.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchone())
        assert retry.result() == [draft.order]


def test_a_lost_queue_shuts_the_door_and_people_rejoin():
    make_queue()
    admitted, waiting = line_up(2)
    state_redis().flushdb()
    for buyer in (admitted, waiting):
        assert place_of(buyer).state == "outside"
        with pytest.raises(NotAdmitted):
            buy(buyer)
    assert [join(waiting).position, join(admitted).position] == [0, 1]


def test_a_sale_with_no_waiting_room_pays_no_round_trip_for_it(monkeypatch, django_assert_num_queries):
    monkeypatch.setattr(store, "REBUILD_EVERY_MS", 600_000)
    monkeypatch.setattr(store, "USABLE_FOR_MS", 600_000)
    make_sale(stock=1)
    buyer = make_buyer()
    current_availability("drop")
    monkeypatch.delattr(line, "ask")
    with django_assert_num_queries(1):
        buy(buyer)
