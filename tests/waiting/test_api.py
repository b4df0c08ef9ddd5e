import json
from datetime import timedelta

import altcha
import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import transaction
from django.test import Client
from django.utils import timezone

from shop.accounts.models import User
from shop.demo.people import sign_in
from shop.orders.models import Order
from shop.orders.steps import pay_order
from shop.sales.models import Sale
from shop.snapshots import store
from shop.waiting import clock, room
from shop.waiting.challenges.proof_of_work import ProofOfWork
from tests.support.api import Shopper, problem
from tests.support.selling import make_buyer, make_sale

from .crowd import change_sale, line_up, make_queue

QUEUE = "/api/v1/sales/drop/queue"


def test_a_place_is_the_same_on_a_reload_and_on_another_device():
    make_queue()
    line_up(2)
    shopper = Shopper()
    assert problem(shopper.get(QUEUE)) == (403, "not_admitted")
    joined = shopper.post(QUEUE)
    assert joined.resolver_match.view_name == "api:queue"
    line_up(1)
    phone = Client(headers={"X-Session-Token": sign_in([shopper.user])[0]})
    for response in (joined, shopper.get(QUEUE), shopper.post(QUEUE), phone.post(QUEUE)):
        assert response.json().items() >= {"state": "waiting", "position": 2, "retry_after": 10}.items()


def test_asking_and_being_turned_away_cost_no_sql(monkeypatch, django_assert_num_queries):
    monkeypatch.setattr(store, "REBUILD_EVERY_MS", 600_000)
    monkeypatch.setattr(store, "USABLE_FOR_MS", 600_000)
    make_queue()
    line_up(1)
    shopper = Shopper()
    shopper.force_login(shopper.user)
    shopper.get("/sales/drop/queue/place/")
    with django_assert_num_queries(1):
        shopper.post(QUEUE)
    with django_assert_num_queries(0):
        assert (
            shopper.get(QUEUE).json()["state"] == shopper.get("/sales/drop/queue/ticket/").json()["state"] == "waiting"
        )
        assert "<strong>1</strong> of 1" in shopper.get("/sales/drop/queue/place/").text
        for _ in range(2):
            assert problem(shopper.order(key="k")) == (403, "not_admitted")


def test_in_the_opening_rush_joining_costs_no_sql_for_those_who_signed_in_confirmed(
    monkeypatch, django_assert_num_queries
):
    monkeypatch.setattr(store, "REBUILD_EVERY_MS", 600_000)
    monkeypatch.setattr(store, "USABLE_FOR_MS", 600_000)
    monkeypatch.setattr(room, "RUSH", 2)
    make_queue()
    line_up(3)
    clock.tick("drop")
    confirmed, unconfirmed, late = Client(), Client(), Shopper()
    confirmed.force_login(make_buyer())
    unconfirmed.force_login(User.objects.create_user("new@example.com"))
    with django_assert_num_queries(0):
        assert confirmed.post("/sales/drop/queue/ticket/").json()["position"] == 3
    assert problem(unconfirmed.post("/sales/drop/queue/ticket/")) == (403, "email_not_verified")

    change_sale(starts_at=timezone.now() - timedelta(hours=1))
    User.objects.filter(pk=late.user.pk).update(is_active=False)
    assert problem(late.post(QUEUE)) == (401, "not_signed_in")


def test_once_all_is_paid_for_everyone_is_told_so():
    make_queue(stock=1)
    winner, waiting, newcomer = Shopper(), Shopper(), Shopper()
    for shopper in (winner, waiting):
        shopper.post(QUEUE)
    winner.order()
    with transaction.atomic():
        pay_order(Order.objects.get())
    for answer in (winner.get(QUEUE), waiting.get(QUEUE), newcomer.post(QUEUE)):
        assert answer.json().items() >= {"state": "sold_out", "position": None, "retry_after": 0}.items()


def test_a_sale_with_no_waiting_room_admits_everyone():
    make_sale(stock=1)
    assert Shopper().get(QUEUE).json()["state"] == Shopper().post(QUEUE).json()["state"] == "admitted"


def test_there_is_no_joining_for_a_stranger_or_in_a_sale_that_is_over_or_unknown():
    make_queue(starts_at=timezone.now() - timedelta(days=1), ends_at=timezone.now())
    assert problem(Client().post(QUEUE)) == (401, "not_signed_in")
    assert problem(Shopper().post(QUEUE)) == (409, "not_open")
    assert problem(Shopper().post("/api/v1/sales/none/queue")) == (404, "not_found")


def solve(shopper, queue=QUEUE):
    challenge = altcha.Challenge.from_dict(shopper.get(f"{queue}/challenge").json()["challenge"])
    return altcha.Payload(challenge, altcha.solve_challenge(challenge))


def join_with(shopper, solution):
    return shopper.post(QUEUE, headers={"X-Challenge-Solution": solution})


def test_only_a_fresh_solution_for_this_account_and_sale_lets_a_shopper_join(monkeypatch):
    monkeypatch.setattr(ProofOfWork, "tries", range(5, 10))
    make_queue(asks_challenge=True)
    make_sale("other", stock={"B": 1}, queue_rate=1, asks_challenge=True)
    shopper = Shopper()
    good, wrong = solve(shopper), solve(shopper)
    wrong.solution.counter += 1
    monkeypatch.setattr(ProofOfWork, "lasts_seconds", -5)
    stale = solve(shopper)
    monkeypatch.setattr(ProofOfWork, "lasts_seconds", 600)
    payloads = [wrong, stale, solve(Shopper()), solve(shopper, "/api/v1/sales/other/queue")]
    for solution in ["", "é", "W10=", "bnVsbA==", *(payload.to_base64() for payload in payloads)]:
        assert problem(join_with(shopper, solution)) == (403, "challenge_required")
    assert join_with(shopper, good.to_base64()).json()["state"] == shopper.post(QUEUE).json()["state"] == "admitted"


@pytest.mark.parametrize("path", ["nothing", "shop.nothing.Here", "builtins.dict"])
def test_a_bad_challenge_setting_stops_the_start(settings, path):
    settings.QUEUE_CHALLENGE = path
    with pytest.raises(SystemExit, match=f"QUEUE_CHALLENGE is '{path}'"):
        apps.get_app_config("waiting").ready()


def test_demo_sale_makes_a_waiting_room(capsys):
    call_command("demo_sale", "--slug=drop", "--stock=1", "--buyers=1", "--queue-rate=0.5")
    [token] = json.loads(capsys.readouterr().out)["tokens"]
    assert Sale.objects.get().queue_rate == 0.5
    assert Client(headers={"X-Session-Token": token}).post(QUEUE).json()["turn_left"] == 120
    for rate in ("0", "nan", "fast"):
        with pytest.raises(CommandError, match="--queue-rate: must be a number"):
            call_command("demo_sale", "--slug=bad", "--stock=1", f"--queue-rate={rate}")
