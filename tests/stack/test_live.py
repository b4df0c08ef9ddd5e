"""The sale's socket, on the two live nodes and through NGINX."""

import psycopg
from redis import Redis

from deploy.local import application, postgres
from tests.support.sockets import close_code, handshake_status, message, messages_until, open_socket


def follow(shop, sale, via="nginx"):
    return open_socket(f"{shop.url(via)}/ws/sales/{sale.sale}")


def left(snapshot):
    return snapshot["offers"][0]["available"]


def test_a_rush_reaches_both_nodes_as_whole_snapshots_in_order(shop):
    sale = shop.demo_sale(stock=40, buyers=40)
    with follow(shop, sale, "live-1") as first, follow(shop, sale, "live-2") as second:
        shop.rush(sale)
        heard = [messages_until(socket, lambda latest: left(latest) == 0) for socket in (first, second)]

    by_version = sorted(heard[0] + heard[1], key=lambda each: each["version"])
    assert list(map(left, by_version)) == sorted(map(left, by_version), reverse=True)
    for snapshots in heard:
        versions = [each.pop("version") for each in snapshots]
        assert versions == sorted(set(versions))
        assert snapshots[-1] == shop.call("GET", f"/sales/{sale.sale}", via="web-1").json()


def test_a_socket_whose_node_goes_hears_the_whole_truth_from_the_other(shop):
    sale = shop.demo_sale(stock=5, buyers=3)
    try:
        with follow(shop, sale, "live-1") as socket:
            before = message(socket)
            shop.stop("live-1")
            assert close_code(socket) == 1012
        shop.rush(sale, sale.tokens[:2])
        Redis.from_url(application.settings(shop.stack)["REDIS_STATE_URL"]).delete(f"sale:{{{sale.sale}}}:snapshot")
        with follow(shop, sale) as socket:
            after = message(socket)
    finally:
        shop.start("live-1")
    assert (left(before), left(after)) == (5, 3)
    assert after["version"] > before["version"]


def test_a_lapsed_hold_comes_back_with_the_worker_down(shop):
    sale = shop.demo_sale(stock=1, buyers=1, hold=3)
    shop.stop("worker")
    try:
        with follow(shop, sale) as socket:
            assert shop.order(sale, sale.tokens[0]).status_code == 201
            messages_until(socket, lambda latest: left(latest) == 0)
            messages_until(socket, lambda latest: left(latest) == 1)
    finally:
        shop.start("worker")


def test_a_socket_follows_postgres_while_redis_is_away_and_carries_on_after(shop):
    sale = shop.demo_sale(stock=5, buyers=1)
    with follow(shop, sale) as socket:
        heard = [message(socket)]
        shop.stop("redis")
        try:
            with psycopg.connect(postgres.url(shop.stack)) as database:
                database.execute("UPDATE sales_sale SET shipping_fee = 7 WHERE slug = %s", [sale.sale])
            heard += messages_until(socket, lambda latest: latest["shipping_fee"] == 7)
        finally:
            shop.start("redis")
        assert shop.order(sale, sale.tokens[0]).status_code == 201
        heard += messages_until(socket, lambda latest: left(latest) == 4)
    assert [each["version"] for each in heard] == sorted({each["version"] for each in heard})


def test_nginx_passes_on_a_nodes_refusals(shop):
    sales = f"{shop.url()}/ws/sales"
    assert [handshake_status(f"{sales}/{slug}") for slug in ("midnight", "unknown", "%C3%A9")] == [101, 404, 404]
    assert handshake_status(f"{sales}/midnight", origin="https://other.example") == 403
