"""Staff change a sale that is out there."""

from datetime import timedelta

from django.utils import timezone
from redis import RedisError

from shop.api.live import Sales
from shop.infra.redis import state_redis
from shop.orders.models import Address
from shop.sales.models import Offer, Sale
from shop.snapshots import store
from shop.waiting import clock, line
from tests.support.api import Shopper
from tests.support.forms import form_of
from tests.support.selling import buy, differences, make_buyer, make_sale

from .editing import edit, page_of, save, typed

HOUR = timedelta(hours=1)


def test_an_old_address_leads_to_the_new_on_pages_forms_the_api_and_sockets(manager, client):
    sale, early = make_sale(stock=9), Shopper()
    client.force_login(make_buyer())
    open_form, order = form_of(client.get("/sales/drop/buy/?sku=A&key=k")), early.order(key="mine").json()
    for slug in ("second", "third"):
        assert edit(manager, sale, slug=slug) == {}

    for old in ("drop", "second"):
        moved = client.get(f"/sales/{old}/")
        assert (moved.status_code, moved.url) == (301, "/sales/third/")
    assert client.post("/sales/drop/basket/", {"sku": "A"}).url == "/basket/"
    assert client.post("/sales/drop/buy/?sku=A&key=k", open_form).url.startswith("/orders/")
    assert Shopper().order(sale="second").status_code == 201
    for slug in ("drop", "third"):
        assert early.order(key="mine", sale=slug).json()["id"] == order["id"]
        assert client.get(f"/api/v1/sales/{slug}").json()["offers"][0]["available"] == 6
        assert Sales().read(f"sales/{slug}").content["offers"][0]["available"] == 6

    edit(manager, sale, slug="drop")
    assert (client.get("/sales/drop/").status_code, client.get("/sales/third/").url) == (200, "/sales/drop/")
    assert differences() == []


def test_an_old_address_leads_on_while_redis_is_away(client, monkeypatch):
    sale = make_sale(stock=1)
    sale.slug = "new"
    sale.save()

    def away(*args, **kwargs):
        raise RedisError

    monkeypatch.setattr(store, "read", away)
    assert client.get("/sales/drop/").url == "/sales/new/"


def test_places_in_a_queue_outlast_a_change_of_address(manager):
    sale, shoppers = make_sale(stock=9, queue_rate=0.001), [Shopper() for _ in range(3)]
    places = [each.post("/api/v1/sales/drop/queue").json()["position"] for each in shoppers]
    edit(manager, sale, slug="new")
    clock.tick("drop")
    for slug in ("drop", "new"):
        assert [each.get(f"/api/v1/sales/{slug}/queue").json()["position"] for each in shoppers] == places
        assert shoppers[0].get(f"/api/v1/sales/{slug}").json()["queue"]["crowd"] == max(places) > 0
    assert state_redis().smembers(line.MOVING) == {b"new"}


def test_a_drafts_old_address_is_forgotten_and_a_running_sales_is_kept_for_it(manager, client):
    draft, running = make_sale("codename", stock=1, published_at=None), make_sale(stock={"B": 1})
    edit(manager, draft, slug="launch")
    manager.post(page_of(draft, "publishing"), {"step": "now"})
    assert [client.get(f"/sales/{slug}/").status_code for slug in ("codename", "launch")] == [404, 200]
    edit(manager, running, slug="new")
    assert "its links still lead there" in edit(manager, draft, slug="drop")["slug"]

    manager.post(page_of(running, "publishing"), {"step": "draft"})
    assert client.get("/sales/drop/", follow=True).redirect_chain == []


def test_narrowing_the_countries_under_open_holds_asks_first(manager):
    sale = make_sale(stock=9, ships_to=["VN", "US", "GB"])
    Address.objects.create(order=buy(make_buyer()), name="An", line1="1 Main St", country="US")
    assert edit(manager, sale, ships_to=["VN", "US"]) == {}  # Nobody's is going there.
    buy(make_buyer())
    assert edit(manager, sale, ships_to=["VN", "US", "AU"]) == {}
    assert "taking out: 1. With no address yet: 1." in edit(manager, sale, ships_to=["VN"])["ships_to"]
    assert len(sale.ships_to) == 3
    assert (edit(manager, sale, ships_to=["VN"], narrow_anyway="on"), sale.ships_to) == ({}, ["VN"])


def test_the_first_countries_that_are_chosen_are_saved_from_the_page_that_asked(manager):
    sale = make_sale(stock=9, ships_to=[])
    buy(make_buyer())
    asked = manager.post(page_of(sale), form_of(manager.get(page_of(sale))) | {"ships_to": ["US"]})
    assert (save(manager, sale, form_of(asked) | {"narrow_anyway": "on"}), sale.ships_to) == ({}, ["US"])


def test_the_home_page_has_every_sale_and_pictures_the_newest(client):
    variant = make_sale(stock=1).offers.get().variant
    sales = Sale.objects.bulk_create(Sale(name=f"Sale {number}", slug=f"s{number}") for number in range(60))
    Offer.objects.bulk_create(Offer(sale=sale, variant=variant, price=1) for sale in sales)
    cards, older = client.get("/").text.split("Older sales")
    assert [sale for sale in sales if f'"/sales/{sale.slug}/"' in cards] == sales[10:]
    assert [sale for sale in sales if f'"/sales/{sale.slug}/"' in older] == sales[:10]


def test_a_withdrawn_offer_leaves_the_pages_and_its_orders_stand(client):
    make_sale(stock={"A": 2, "B": 2, "C": 2})
    holder = Shopper()
    order = holder.order().json()
    Offer.objects.filter(variant__sku="A").update(withdrawn_at=timezone.now(), price=1)
    store.expire("drop")
    for address in ("/", "/sales/drop/", "/sales/drop/queue/", "/api/v1/sales/drop"):
        text = client.get(address).text
        assert ("Product A" in text, "Product B" in text) == (False, True), address
    assert Shopper().order().status_code == 422
    assert holder.get(f"/api/v1/orders/{order['id']}").json()["status"] == "held"
    assert holder.post(f"/api/v1/orders/{order['id']}/cancel").status_code == 200
    assert [offer["sku"] for offer in client.get("/api/v1/sales/drop").json()["offers"]] == ["B", "C"]


def test_choosing_a_kind_asks_for_its_fields_and_empties_the_others(manager):
    sale, draw = make_sale(stock=1, queue_rate=2, asks_challenge=True), timezone.now() + HOUR
    assert list(edit(manager, sale, kind="raffle")) == ["draws_at"]
    assert list(edit(manager, sale, kind="raffle", draws_at=typed(draw), ends_at=typed(draw))) == ["ends_at"]
    assert edit(manager, sale, kind="raffle", draws_at=typed(draw)) == {}
    assert (sale.queue_rate, sale.asks_challenge, bool(sale.draws_at)) == (None, False, True)
    assert list(edit(manager, sale, kind="queue")) == ["queue_rate"]
    assert (edit(manager, sale, kind="plain"), sale.draws_at) == ({}, None)


def test_an_old_form_neither_undoes_a_colleagues_kind_nor_mixes_two(manager):
    sale = make_sale(stock=1, queue_rate=2)
    old = form_of(manager.get(page_of(sale)))
    edit(manager, sale, kind="raffle", draws_at=typed(timezone.now() + HOUR))
    assert (save(manager, sale, old | {"name": "New"}), sale.queue_rate, bool(sale.draws_at)) == ({}, None, True)
    assert "no waiting room" in save(manager, sale, old | {"queue_rate": "3"})["draws_at"]


def test_a_raffle_that_has_begun_is_protected(manager):
    later = timezone.now() + HOUR
    raffle, selling = make_sale(stock=1, draws_at=later), make_sale("selling", stock={"B": 1})
    Shopper().post("/api/v1/sales/drop/entries", {"sku": "A"}, content_type="application/json")
    assert "have entered" in edit(manager, raffle, kind="plain")["kind"]
    assert edit(manager, raffle, draws_at=typed(later + HOUR)) == {}
    Sale.objects.filter(pk=raffle.pk).update(starts_at=later - 3 * HOUR, draws_at=later - 2 * HOUR)
    assert "cannot be moved" in edit(manager, raffle, draws_at=typed(later))["draws_at"]
    assert edit(manager, raffle, name="Still editable") == {}
    buy(make_buyer(), {"B": 1}, sale="selling")
    assert "cannot become a raffle" in edit(manager, selling, kind="raffle", draws_at=typed(later))["draws_at"]
