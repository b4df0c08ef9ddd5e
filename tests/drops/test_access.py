import csv
import threading
from dataclasses import replace
from datetime import timedelta
from functools import partial
from urllib.parse import parse_qs, urlsplit

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from shop.access import granting
from shop.access.codes import make_codes
from shop.access.figures import codes_used
from shop.access.granting import lacks_access, use_code
from shop.access.inviting import invite
from shop.access.models import AccessCode, Grant, Invitation
from shop.accounts.erasing import erase_customer, export_customer
from shop.accounts.identity import Identity
from shop.accounts.models import User
from shop.checkout.strategies import STRATEGIES
from shop.infra.ratelimits.rules import Rule
from shop.sales.models import Sale
from shop.snapshots import store
from shop.snapshots.reading import read_snapshot
from tests.catalog.files import workbook
from tests.dashboard.staff import signed_in_as
from tests.dashboard.test_demo import demo_sale
from tests.support.api import Shopper, problem
from tests.support.forms import form_of
from tests.support.people import PASSWORD, confirmed_user
from tests.support.racing import outcomes, race
from tests.support.selling import buy, make_buyer, make_buyers, make_sale

from .editing import edit, page_of

NEEDED, HOUR = (403, "access_needed"), timedelta(hours=1)


def give(shopper, code, sale="drop"):
    return shopper.post(f"/api/v1/sales/{sale}/access", {"code": code}, content_type="application/json")


def has_access(user):
    return not lacks_access(read_snapshot("drop").sale, Identity.of(user))


def test_a_single_use_code_admits_one_account_to_one_sale():
    code, spare = make_codes(make_sale(stock=5, needs_code=True), 2)
    make_sale("other", stock={"B": 1}, needs_code=True)
    first, second = Shopper(), Shopper()
    assert problem(first.order()) == NEEDED
    assert problem(give(first, code, "other")) == (422, "wrong_code")
    for wrong in ("", "-", code[:-1], "\0", "'; --"):
        assert give(first, wrong).status_code in {400, 422}
    assert problem(first.order()) == NEEDED

    assert give(first, f" {code[:6].lower()}-{code[6:]}\n").status_code == 200
    assert [give(first, again).status_code for again in (code, spare)] == [200, 200]
    assert problem(give(second, code)) == (409, "code_used_up")
    assert (first.order().status_code, problem(second.order())) == (201, NEEDED)
    assert give(second, spare).status_code == 200  # The first did not use it up.


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_of_accounts_that_race_for_a_code_one_can_order(strategy, settings):
    settings.CHECKOUT_STRATEGY, sale, buyers = strategy, make_sale(stock=9, needs_code=True), make_buyers(4)
    [code] = make_codes(sale, 1)
    assert outcomes(race(partial(use_code, sale.pk, buyer, code) for buyer in buyers)) == {"ok": 1, "code_used_up": 3}
    assert outcomes(race(partial(buy, buyer) for buyer in buyers)) == {"ok": 1, "access_needed": 3}


@pytest.mark.parametrize(("is_guarded", "admitted"), [(True, 1), (False, 2)])
def test_two_who_both_find_a_code_unused_get_in_only_without_the_guard(is_guarded, admitted, monkeypatch):
    sale, both_have_looked, claim = make_sale(stock=9, needs_code=True), threading.Barrier(2), granting._claim
    [code] = make_codes(sale, 1)

    def look_and_then_claim(sale_id, code, customer):
        assert AccessCode.objects.get().used_by is None
        both_have_looked.wait(30)
        return claim(sale_id, code, customer) if is_guarded else AccessCode.objects.update(used_by=customer)

    monkeypatch.setattr(granting, "_claim", look_and_then_claim)
    race(partial(use_code, sale.pk, buyer, code) for buyer in make_buyers(2))
    assert Grant.objects.count() == admitted


def test_an_account_that_gives_two_codes_at_once_uses_one():
    sale, buyer = make_sale(stock=1, needs_code=True), make_buyer()
    assert outcomes(race(partial(use_code, sale.pk, buyer, code) for code in make_codes(sale, 4))) == {"ok": 4}
    assert codes_used(sale.pk) == (1, 4, 1, 0)


@pytest.mark.parametrize(
    ("terms", "step"),
    [
        ({}, "queue"),
        ({"queue_rate": 1}, "queue"),
        ({"draws_at": timezone.now() + 24 * HOUR}, "entries"),
        ({"has_waitlist": True, "stock": 0}, "entries"),
    ],
)
def test_a_shared_code_guards_every_kind_of_sale(terms, step):
    make_sale(**{"stock": 5, **terms}, needs_code=True, shared_code="Open Sesame")
    for shopper in (Shopper(), Shopper()):
        take_part = partial(shopper.post, f"/api/v1/sales/drop/{step}", {"sku": "A"}, content_type="application/json")
        assert problem(take_part()) == NEEDED
        assert give(shopper, "opensesame").status_code == 200
        assert take_part().status_code in {200, 201}


def test_after_the_public_opening_no_code_is_asked_for_or_used_up(django_assert_num_queries):
    sale, shopper = make_sale(stock=1, needs_code=True, public_at=timezone.now() + HOUR), Shopper()
    assert problem(shopper.order()) == NEEDED
    assert "It opens to everyone" in shopper.get("/sales/drop/").text
    Sale.objects.update(public_at=timezone.now())
    store.expire("drop")
    terms = read_snapshot("drop").sale
    with django_assert_num_queries(0):
        assert not lacks_access(terms, Identity.of(shopper.user))
    assert (give(shopper, make_codes(sale, 1)[0]).status_code, codes_used(sale.pk).used) == (200, 0)
    assert shopper.order().status_code == 201


def test_guessing_is_limited_on_the_page_and_the_api_together(settings, client):
    rules = settings.RATE_LIMIT_RULES
    three = replace(rules["access"], rules=(Rule(3, 86_400, "account", failures_only=True),))
    settings.RATE_LIMITS, settings.RATE_LIMIT_RULES = True, rules | {"access": three}
    make_sale(stock=1, needs_code=True, shared_code="SESAME")
    guesser = Shopper()
    client.force_login(guesser.user)
    assert [give(guesser, guess).status_code for guess in "AB"] == [422, 422]
    assert client.post("/sales/drop/access/", {"code": "C"}).status_code == 422
    assert problem(give(guesser, "SESAME")) == (429, "rate_limited")
    page = client.post("/sales/drop/access/", {"code": "SESAME"})
    assert (page.status_code, 'value="SESAME"' in page.text) == (429, True)
    assert give(Shopper(), "SESAME").status_code == 200


def test_a_link_carries_its_code_through_signing_in_and_opening_it_uses_nothing(client):
    sale, user = make_sale(stock=1, needs_code=True), confirmed_user("an@example.com")
    [code] = make_codes(sale, 1)
    sign_in_page = client.get(f"/sales/drop/access/?code={code}").url
    page = client.post(sign_in_page, {"login": user.email, "password": PASSWORD}, follow=True)
    assert (form_of(page)["code"], has_access(user)) == (code, False)
    done = client.post("/sales/drop/access/?next=//elsewhere.example", form_of(page), follow=True)
    assert ("You have access" in done.text, has_access(user)) == (True, True)


@pytest.mark.parametrize(("terms", "method", "page"), [({}, "get", "buy"), ({"queue_rate": 1}, "post", "queue")])
def test_a_shopper_with_no_access_is_asked_for_a_code_and_led_back(client, terms, method, page):
    make_sale(stock=1, needs_code=True, shared_code="SESAME", **terms)
    client.force_login(make_buyer())
    asked = getattr(client, method)(f"/sales/drop/{page}/?sku=A&key=k").url
    assert parse_qs(urlsplit(asked).query)["next"] == [f"/sales/drop/{page}/?sku=A&key=k"]
    assert client.post(asked, {"code": "sesame"}).url == f"/sales/drop/{page}/?sku=A&key=k"


def test_an_invitation_counts_for_a_confirmed_address_and_its_aliases():
    sale = make_sale(stock=1, needs_code=True)
    assert invite(sale, ["an.le+news@gmail.com", "anle@gmail.com", "bo@example.com", "cy@example.com"]) == 3
    for email, expected in {"a.n.le@gmail.com": True, "bo+1@example.com": True, "b.o@example.com": False}.items():
        assert has_access(confirmed_user(email, None)) is expected
    assert not has_access(User.objects.create_user("cy@example.com"))


def test_the_download_has_a_customers_access_and_erasure_leaves_their_code_used():
    sale, user = make_sale(stock=1, needs_code=True), confirmed_user("an@example.com", None)
    [code] = make_codes(sale, 1)
    use_code(sale.pk, user, code)
    invite(sale, ["an+drop@example.com", "bo@example.com"])
    data = export_customer(user)
    assert data["invitations"] == [{"email": "an+drop@example.com", "sale_name": "Drop"}]
    assert [each["sale_name"] for each in data["access_codes"]] == ["Drop"]
    erase_customer(user.pk)
    assert ([each.email for each in Invitation.objects.all()], Grant.objects.count()) == (["bo@example.com"], 0)
    assert problem(give(Shopper(), code)) == (409, "code_used_up")


def test_staff_make_export_and_delete_codes(manager):
    page, shopper = page_of(make_sale(stock=1, needs_code=True), "access"), Shopper()
    form = form_of(manager.get(page)) | {"step": "make", "count": 3}
    for _tap in range(2):
        manager.post(page, form)
    assert "50000" in manager.post(page, form | {"count": 50_001}).text

    def exported():
        return list(csv.DictReader(manager.get(page, {"export": "codes"}).content.decode("utf-8-sig").splitlines()))

    first, second, _ = exported()
    assert first["link"].endswith(f"/sales/drop/access/?code={first['code']}")
    give(shopper, first["code"])
    manager.post(page, {"step": "delete_unused"})
    assert [(row["code"], row["used by"]) for row in exported()] == [(first["code"], shopper.user.email)]
    assert problem(give(Shopper(), second["code"])) == (422, "wrong_code")


def test_staff_invite_from_files_as_people_save_them(manager):
    page = page_of(make_sale(stock=1, needs_code=True), "access")
    listed = "Name;Referred by;E-mail address\r\nZoë;x@example.com;An@Example.com \r\n\r\nBo;;bo@example.com\r\n"
    files = [
        *(listed.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        b"an@example.com\nbo@example.com",
        b"An,an@example.com\nBo,bo@example.com\n",
        workbook(Guests=[["an@example.com"], ["bo@example.com"]]),
    ]
    for content in files:
        manager.post(page, {"step": "invite", "file": SimpleUploadedFile("list", content)})
        assert sorted(Invitation.objects.values_list("email", flat=True)) == ["an@example.com", "bo@example.com"]
        Invitation.objects.all().delete()
    refused = manager.post(page, {"step": "invite", "emails": "a@example.com", "file": SimpleUploadedFile("l", b"x,y")})
    assert ("no column named" in refused.text, "a@example.com" in refused.text) == (True, True)

    pasted = '"Le, An" <an@example.com>; bo@example.com\ncy@\nnobody'
    said = manager.post(page, {"step": "invite", "emails": pasted}, follow=True).text
    assert all(words in said for words in ("Added invitations: 2", "Line 2: “cy@” is not", "Line 3: “nobody” has no"))
    manager.post(page, {"step": "uninvite", "emails": "bo+x@example.com"})
    assert manager.get(page, {"export": "invitations"}).text.split() == ["\ufeffemail", "an@example.com"]


def test_those_who_only_look_never_see_a_code(manager):
    sale, viewer = make_sale(stock=1), signed_in_as("Viewer")
    assert "easy to guess" in edit(manager, sale, needs_code="on", shared_code="a-b")["shared_code"]
    assert edit(manager, sale, needs_code="on", shared_code="SESAME") == {}
    assert "SESAME" in manager.get(page_of(sale, "access")).text
    for page in ("change", "control", "control/journal", "access"):
        assert "SESAME" not in viewer.get(page_of(sale, page)).text


def test_demo_sale_makes_each_kind(client):
    made = demo_sale("--slug=c", "--stock=1", "--access-codes=2", "--waitlist", "--raffle=60", "--hold=5")
    sale = Sale.objects.get()
    assert (sale.has_waitlist, (sale.draws_at - sale.starts_at).seconds, sale.offer_seconds) == (True, 60, 5)
    assert [give(Shopper(), code, "c").status_code for code in made["codes"] * 2] == [200, 200, 409, 409]
    assert "codes" not in demo_sale("--slug=d", "--stock=1", "--draft")
    assert client.get("/api/v1/sales/d").status_code == 404
