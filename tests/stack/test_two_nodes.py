import io
import re
from concurrent.futures import ThreadPoolExecutor

import psutil
import requests
from PIL import Image

from deploy.local.supervisor import Supervisor
from tests.support.forms import form_of
from tests.support.patience import soon
from tests.support.running_shop import answers


def sign_in(url, email):
    browser = requests.Session()
    form = form_of(browser.get(f"{url}/accounts/login/")) | {"login": email, "password": "doorbuster"}
    assert browser.post(f"{url}/accounts/login/", form, allow_redirects=False).status_code == 302
    return browser


def test_a_sign_in_on_one_node_holds_on_the_other(shop):
    cookies = sign_in(shop.url("web-1"), "shopper@example.com").cookies
    responses = [shop.call("GET", "/orders", cookies=cookies, via="web-2") for _ in range(200)]
    assert answers(responses) == {200: 200}
    assert answers([shop.call("GET", "/orders", via="web-2")]) == {"not_signed_in": 1}


def test_clearing_the_cache_signs_nobody_out(shop):
    sale = shop.demo_sale(stock=1, buyers=1)
    assert shop.manage("shell", "-c", "from django.core.cache import cache; cache.clear()").returncode == 0
    assert shop.order(sale, sale.tokens[0]).status_code == 201


def test_four_units_go_to_four_of_120_buyers(shop):
    sale = shop.demo_sale(stock=4, buyers=120)
    assert answers(shop.rush(sale, at_once=120)) == {201: 4, "all_held": 116}


def test_a_limit_of_one_holds_for_ten_orders_sent_to_both_nodes(shop):
    sale = shop.demo_sale(stock=50, buyers=1)
    with ThreadPoolExecutor(10) as threads:
        responses = threads.map(lambda node: shop.order(sale, sale.tokens[0], via=node), ["web-1", "web-2"] * 5)
    assert answers(responses) == {201: 1, "limit_reached": 9}


def test_an_image_uploaded_on_one_node_is_shown_by_the_other(shop):
    Image.new("RGB", (8, 8), "teal").save(png := io.BytesIO(), "PNG")
    merchant, page = (
        sign_in(shop.url("web-1"), "merchant@example.com"),
        f"{shop.url('web-1')}/admin/catalog/product/1/change/",
    )
    form = form_of(merchant.get(page)) | {"images-0-DELETE": "on"}
    assert merchant.post(
        page, form, files={"images-1-upload": ("a b.png", png.getvalue())}, allow_redirects=False
    ).is_redirect

    path = re.search(r'<img src="(/media/[^"]+)"', requests.get(f"{shop.url('web-2')}/sales/midnight/").text)[1]
    assert Image.open(io.BytesIO(requests.get(shop.url() + path).content)).size == (8, 8)
    assert requests.get(f"{shop.url()}/media/").status_code == 404
    assert requests.delete(shop.url() + path).status_code == 403


def test_each_node_forks_its_workers(shop):
    processes = Supervisor(shop.stack).processes()
    assert [len(psutil.Process(processes[name]["pid"]).children()) for name in ("web-1", "web-2")] == [2, 2]


def test_nginx_refuses_a_huge_body_with_a_problem(shop):
    assert answers([shop.call("POST", "/sales/midnight/orders", data=b"x" * 100_000)]) == {"too_large": 1}


def test_with_redis_away_pages_work_and_nobody_is_signed_out(shop):
    sale = shop.demo_sale(stock=1, buyers=1)
    shop.stop("redis")
    try:
        assert requests.get(f"{shop.url()}/sales/{sale.sale}/").status_code == 200
        refused = shop.order(sale, sale.tokens[0])
        page = requests.get(f"{shop.url()}/orders/", cookies={"sessionid": sale.tokens[0]})
    finally:
        shop.start("redis")
    assert (answers([refused]), "Retry-After" in refused.headers) == ({"unavailable": 1}, True)
    assert (page.status_code, "Set-Cookie" in page.headers) == (503, False)
    soon(lambda: shop.order(sale, sale.tokens[0], key="again").ok)


def test_with_postgres_away_a_node_is_alive_but_not_ready(shop):
    sale = shop.demo_sale(stock=1, buyers=1)
    shop.stop("postgres")
    try:
        probes = [requests.get(shop.url("web-1") + path).status_code for path in ("/livez", "/readyz")]
        refused = shop.order(sale, sale.tokens[0], via="web-1")
    finally:
        shop.start("postgres", "web-1", "web-2")  # The nodes are running: this waits until they are ready again.
    assert (probes, refused.status_code) == ([200, 503], 503)
    soon(lambda: shop.order(sale, sale.tokens[0], via="web-1").status_code == 201)  # Each worker finds out by itself.
