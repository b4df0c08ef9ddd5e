"""NGINX's cache of the sale's page and JSON."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import requests

from deploy.local.application import access_log
from deploy.local.ports import HOST
from shop.infra.edge import shared_for_a_second
from tests.support.patience import soon
from tests.support.shopper import Shopper

PATHS = ["/sales/{}/", "/api/v1/sales/{}"]


@pytest.fixture(scope="module")
def sale(shop):
    return shop.demo_sale(stock=5, buyers=2)


@pytest.fixture(params=PATHS)
def url(request, shop, sale):
    return shop.url() + request.param.format(sale.sale)


def cached_after(first, second):
    """The second response, once it is a copy of the first."""

    def attempt():
        filling, copy = first(), second()
        return (filling.headers["X-Cache"], copy.headers["X-Cache"]) in {("MISS", "HIT"), ("EXPIRED", "HIT")} and [copy]

    return soon(attempt)[0]


def test_a_copy_filled_by_a_signed_in_shopper_has_nothing_of_theirs(shop, sale, url):
    personal = {"cookies": {"sessionid": sale.tokens[0]}, "headers": {"X-Session-Token": sale.tokens[0]}}
    copy = cached_after(lambda: requests.get(url, **personal), lambda: requests.get(url))
    assert copy.text == requests.get(url.replace(shop.url(), shop.url("web-1"))).text
    assert "Set-Cookie" not in copy.headers
    assert "csrf" not in copy.text.lower()

    form = requests.get(f"{shop.url()}/sales/{sale.sale}/buy/?sku={sale.skus[0]}", **personal)
    assert ("csrf" in form.text, "Set-Cookie" in form.headers, "X-Cache" in form.headers) == (True, True, False)


def test_a_query_or_another_host_gets_the_same_copy(url):
    cached_after(lambda: requests.get(url), lambda: requests.get(f"{url}?{time.time()}", headers={"Host": "localhost"}))


@pytest.mark.parametrize("path", ["/", "/sales/midnight/"])
def test_each_language_has_a_copy_of_its_own(shop, path):
    def ask(accepted, **cookies):
        return lambda: requests.get(shop.url() + path, headers={"Accept-Language": accepted}, cookies=cookies)

    for language, first, second in [
        ("vi", ask("fr, vi-VN;q=0.9, en;q=0.8"), ask("en", language="vi")),
        ("en", ask("vi", language="en"), ask("en-VI", language="nonsense")),
    ]:
        assert f'<html lang="{language}">' in cached_after(first, second).text


def test_a_forged_host_leaves_nothing_in_the_cache(url):
    soon(lambda: requests.get(url, headers={"Host": "other.example"}).status_code == 400)
    honest = requests.get(url)
    assert (honest.status_code, "other.example" in honest.text) == (200, False)


def test_a_sale_is_found_as_soon_as_it_is_made(shop):
    urls = [shop.url() + path.format("brand-new") for path in PATHS]
    assert [requests.get(url).headers["X-Cache"] for url in urls * 2] == ["MISS"] * 4
    shop.manage("demo_sale", "--slug=brand-new", "--stock=1")
    assert [requests.get(url).status_code for url in urls] == [200, 200]


class Spy(BaseHTTPRequestHandler):
    """Stands where a web node was, to show what NGINX sends and to answer as the shop never would."""

    def do_GET(self):
        self.heard.append(f"{self.path} {self.headers}")
        self.answer.wait(30)
        self.send_response(200)
        for name, value in self.caching.items():
            self.send_header(name, value)
        if "cookie" in self.path:
            self.send_header("Set-Cookie", "sessionid=secret")
        self.end_headers()


class TestWithTheWebNodesDown:
    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def down(cls, shop, sale):
        for path in PATHS:
            requests.get(shop.url() + path.format(sale.sale))
        shop.stop("web-1", "web-2")
        yield
        shop.start("web-1", "web-2")

    @pytest.fixture
    def spy(self, shop):
        Spy.heard, Spy.answer = [], threading.Event()
        Spy.caching = shared_for_a_second(datetime.now(UTC) + timedelta(minutes=1), while_refilling=1)
        with ThreadingHTTPServer((HOST, shop.stack.port("web-1")), Spy) as server:
            threading.Thread(target=server.serve_forever, args=[0.05]).start()
            yield Spy
            server.shutdown()

    def test_the_last_copy_is_served(self, shop, url):
        soon(lambda: requests.get(url).headers["X-Cache"] == "STALE")
        assert requests.get(url).status_code == 200
        assert shop.call("GET", "/sales/never-seen").json()["code"] == "unavailable"

    def test_nginx_has_a_page_of_its_own(self, shop, browser):
        page = (shopper := Shopper(browser, shop)).page
        response = page.goto("/orders/")
        assert (response.status, response.headers["retry-after"]) == (503, "10")
        assert page.get_by_role("heading").all_inner_texts() == ["Back in a moment", "Chúng tôi sẽ trở lại ngay"]
        shopper.check_page()

    @pytest.mark.parametrize("path", PATHS)
    def test_a_node_gets_no_cookie_token_or_query(self, shop, spy, path):
        spy.answer.set()
        secrets = dict.fromkeys(("Cookie", "X-Session-Token", "Authorization"), "secret")
        requests.get(shop.url() + path.format("private") + "?secret", headers=secrets)
        assert ["secret" in each for each in spy.heard] == [False]

    @pytest.mark.parametrize(("slug", "second"), [("with-cookie", "MISS"), ("plain", "HIT")])
    def test_a_response_that_sets_a_cookie_is_not_kept(self, shop, spy, slug, second):
        spy.answer.set()
        responses = [requests.get(f"{shop.url()}/sales/{slug}/") for _ in range(2)]
        assert [each.headers["X-Cache"] for each in responses] == ["MISS", second]
        assert not any(each.cookies for each in responses)

    def test_one_request_of_a_crowd_fills_the_cache(self, shop, spy):
        began = time.monotonic()
        with ThreadPoolExecutor(20) as threads:
            responses = threads.map(requests.get, [f"{shop.url()}/sales/crowded/"] * 20)
            soon(lambda: spy.heard)
            spy.answer.set()
        assert [each.status_code for each in responses] == [200] * 20
        assert len(spy.heard) <= 1 + (time.monotonic() - began) // 0.4  # One more for each `proxy_cache_lock_age`.

    @pytest.mark.parametrize(("allowed", "refills"), [(600, 1), (1, 2)], ids=["recent enough", "too old"])
    def test_during_a_refill_others_get_the_old_copy_unless_it_is_too_old(self, shop, spy, allowed, refills):
        url = f"{shop.url()}/api/v1/sales/refilled-{allowed}"
        spy.caching = shared_for_a_second(datetime.now(UTC) - timedelta(seconds=5), while_refilling=allowed)
        spy.answer.set()
        requests.get(url)
        spy.answer.clear()
        with ThreadPoolExecutor() as threads:
            threads.submit(requests.get, url)
            soon(lambda: len(spy.heard) == 2)
            other = threads.submit(requests.get, url)
            soon(lambda: other.done() or len(spy.heard) == 3)
            spy.answer.set()
        assert (other.result().status_code, len(spy.heard) - 1) == (200, refills)


def test_after_an_idle_spell_nobody_gets_the_old_json(shop, sale):
    def available(_=None):
        return shop.call("GET", f"/sales/{sale.sale}").json()["offers"][0]["available"]

    assert available() == 5
    shop.order(sale, sale.tokens[0])
    time.sleep(2)  # The promised age.
    with ThreadPoolExecutor(20) as threads:
        assert set(threads.map(available, range(20))) == {4}


def test_strangers_cannot_crowd_out_the_probes(shop):
    def answered_by_a_node():
        entries = access_log(shop.stack).read_text().splitlines()
        return [bool(entry["upstream_status"]) for entry in map(json.loads, entries) if entry["path"] == "/readyz"]

    with requests.Session() as client:
        assert {client.get(f"{shop.url()}/readyz?{number}").text for number in range(100)} == {"ok\n"}
    soon(lambda: len(answered_by_a_node()) >= 100)
    assert 0 < sum(answered_by_a_node()) < 50
    assert requests.post(f"{shop.url()}/readyz").status_code == 403
