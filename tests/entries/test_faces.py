"""The API, the shopper's pages and the control room. No job runs here: asking is what moves a line."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from shop.entries import entering
from shop.entries.models import Entry
from tests.dashboard.staff import room, signed_in_as
from tests.support.api import Shopper, problem
from tests.support.selling import buy, make_buyer, make_sale, run_out_of_time

from .lines import cancel, change_sale, close_entries, drawn, enter, make_list, make_raffle, order_of

API, PAGE = "/api/v1/sales/drop/entries", "/sales/drop/entry/"


def post(shopper, sku="A"):
    return shopper.post(API, {"sku": sku}, content_type="application/json")


def gist(response):
    assert response.status_code == 200, response.text
    return tuple(response.json()[name] for name in ("state", "position"))


def test_a_list_through_the_api():
    hold, _ = make_list(waiting=0)
    first, second, third = Shopper(), Shopper(), Shopper()
    assert problem(first.get(API)) == (404, "not_found")
    assert problem(post(first, "B")) == (422, "invalid")
    assert [gist(post(each)) for each in (first, second, third, first)] == [("waiting", n) for n in (1, 2, 3, 1)]
    assert gist(second.delete(API)) == gist(second.get(API)) == ("over", None)

    run_out_of_time(hold)
    assert problem(Shopper().order()) == (409, "all_held")
    assert gist(third.get(API)) == ("waiting", 1)
    offer = first.get(API).json()
    assert (offer["state"], first.get(f"/api/v1/orders/{offer['order']}").json()["status"]) == ("offered", "held")
    assert gist(first.delete(API)) == ("offered", None)
    first.post(f"/api/v1/orders/{offer['order']}/cancel")
    assert (gist(first.get(API)), gist(third.get(API))) == (("over", None), ("offered", None))


def test_a_raffle_is_drawn_by_the_first_entrant_to_ask():
    make_raffle()
    shoppers = [Shopper(), Shopper()]
    assert [gist(post(each)) for each in shoppers] == [("waiting", None)] * 2
    close_entries()
    assert problem(post(Shopper())) == (409, "not_open")
    assert {gist(each.get(API)) for each in shoppers} == {("offered", None), ("waiting", 1)}


def test_a_sku_chooses_among_several_lists():
    make_sale(stock={"A": 0, "B": 0}, has_waitlist=True)
    enter(make_buyer(), "B")
    post(shopper := Shopper())
    post(shopper, "B")
    assert [gist(shopper.get(API, {"sku": sku}))[1] for sku in "AB"] == [1, 2]


def test_an_unconfirmed_address_cannot_enter():
    make_raffle()
    (shopper := Shopper()).user.emails.update(verified=False)
    assert problem(post(shopper)) == (403, "email_not_verified")


def test_a_private_raffle_asks_for_its_code_first(client):
    make_raffle(needs_code=True, shared_code="OPEN-SESAME")
    assert problem(post(Shopper())) == (403, "access_needed")
    client.force_login(make_buyer())
    asked = client.post(PAGE, {"sku": "A"})["Location"]
    assert client.post(asked, {"code": "OPEN-SESAME"})["Location"] == f"{PAGE}?sku=A"
    assert "You are in the draw" in client.post(PAGE, {"sku": "A"}, follow=True).text
    assert "shared code</th><td>1<" in signed_in_as("Viewer").get(room(Entry.objects.get().sale)).text


def test_a_place_far_back_is_not_counted(client, monkeypatch):
    monkeypatch.setattr(entering, "MOST_COUNTED", 1)
    client.force_login(make_list(waiting=2)[1][1].customer)
    assert "Thousands are ahead of you" in client.get(PAGE).text


def test_a_draft_has_none_of_these_addresses(client):
    make_raffle(entrants=1)
    drawn()
    client.force_login(Entry.objects.get().customer)
    addresses = [API, PAGE, "/api/v1/sales/drop/draw", "/sales/drop/raffle/", "/sales/drop/raffle/entries.csv"]
    assert {client.get(address).status_code for address in addresses} == {200}
    assert PAGE in client.get("/entries/").text
    change_sale(published_at=None)
    assert {client.get(address).status_code for address in addresses} == {404}
    assert PAGE not in client.get("/entries/").text


def test_an_old_tab_cannot_leave_a_newer_place_nor_anyone_elses(client):
    _, (old, others) = make_list(waiting=2)
    client.force_login(old.customer)
    client.post(PAGE, {"step": "leave", "entry": old.pk})
    assert "You have left" in client.get(PAGE).text
    client.post(PAGE, {"sku": "A"})
    for entry in (old.pk, others.pk, "x"):
        assert "You are number 2 in line" in client.post(PAGE, {"step": "leave", "entry": entry}, follow=True).text


def test_a_page_left_open_says_what_has_changed(client):
    hold, _ = make_list(waiting=0)
    client.force_login(make_buyer())
    cancel(hold)
    assert "you can buy it now" in client.post(PAGE, {"sku": "A"}).text
    assert "no longer in this sale" in client.post(PAGE, {"sku": "gone"}).text


def test_a_plain_sale_shows_none_of_this_and_its_checkout_asks_nothing_of_entries(client):
    make_sale(stock=2)
    assert "/entry/" not in client.get("/sales/drop/").text
    buyer = make_buyer()
    with CaptureQueriesContext(connection) as queries:
        buy(buyer)
    assert queries
    assert not [query for query in queries if "entries_" in query["sql"]]


def test_the_control_room_shows_entries_winners_and_the_line():
    sale = make_raffle(entrants=3)
    winner, second, _ = drawn()
    staff = signed_in_as("Viewer")
    counts = "".join(staff.get(room(sale)).text.split())
    assert "ProductA</th><td>3</td><td>2</td><td>1</td><td>0</td><td>0</td>" in counts
    winners, waiting = (staff.get(f"{room(sale)}entrants/{query}").text for query in ("?offered=1", ""))
    assert order_of(winner).number in winners
    assert [winner.customer.email in page for page in (winners, waiting)] == [True, False]
    assert [second.customer.email in page for page in (winners, waiting)] == [False, True]
    assert signed_in_as().get(f"{room(sale)}entrants/").status_code == 403
