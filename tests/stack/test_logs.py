"""A buyer signs up, resets a password, orders and pays. Then every log of the stack is searched."""

import json
import os
import re
import subprocess
from urllib.parse import urlsplit

import pytest
import requests

from deploy.local.application import LIVE_NODES, WEB_NODES, access_log
from deploy.local.places import TOOLS
from deploy.local.ports import HOST, free_port
from tests.support.forms import form_of
from tests.support.monitoring import TOKEN, entries
from tests.support.patience import listens, wait_until
from tests.support.people import CODE

IP = "127.77.66.55"
EMAIL, PASSWORD = "quillon.zed@example.com", "marmalade-sky-4471"
ADDRESS = {
    "name": "Quillon Zed",
    "line1": "12 Quince Lane",
    "city": "Xanthe",
    "postal_code": "ZE2 9ZQ",
    "country": "GB",
}
CLIENTS_ID = "c1" * 16

# The control. It stands before the shop, and logs as NGINX does when left to itself.
STOCK_NGINX = """%s daemon off; master_process off; pid pid; events {}
http {
    access_log access.log;
    client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; scgi_temp_path t; uwsgi_temp_path t;
    server {
        listen %s; client_max_body_size 0;
        location / { proxy_bind %s; proxy_set_header Host $http_host; proxy_pass %s; }
    }
}"""


@pytest.fixture
def control(shop, tmp_path):
    port, user = free_port(), "" if os.geteuid() else "user root;"
    (tmp_path / "nginx.conf").write_text(STOCK_NGINX % (user, f"{HOST}:{port}", IP, shop.url()))
    with subprocess.Popen([TOOLS / "sbin" / "nginx", "-e", "stderr", "-p", tmp_path, "-c", "nginx.conf"]) as nginx:
        try:
            wait_until(listens(port))
            yield f"http://{HOST}:{port}"
        finally:
            nginx.kill()


def mailed(shop, pattern):
    def find():
        api = f"{shop.url('mail')}/api/v1"
        for mail in requests.get(f"{api}/search", {"query": f"to:{EMAIL}"}).json()["messages"]:
            if found := re.search(pattern, requests.get(f"{api}/message/{mail['ID']}").json()["Text"]):
                return found[0]

    return wait_until(find)


def walk(shop, url):
    """Returns the responses that matter, and the secrets that came up on the way."""
    browser = requests.Session()
    browser.headers["X-Request-ID"] = CLIENTS_ID

    def submit(path, **fields):
        page = browser.get(url + path)
        return browser.post(page.url, form_of(page) | fields, allow_redirects=False)

    signed_up = submit(f"/accounts/signup/?email={EMAIL}", email=EMAIL, password1=f"old-{PASSWORD}")
    sale, code = shop.demo_sale(stock=1), mailed(shop, CODE)
    assert submit("/accounts/confirm-email/", code=code).is_redirect
    assert submit("/accounts/password/reset/", email=EMAIL).is_redirect
    reset = urlsplit(mailed(shop, r"http\S+/key/\S+")).path
    assert browser.post(url + reset, b"x" * (2**20 + 1)).status_code == 413  # For NGINX's error log.
    assert submit(reset, password1=PASSWORD, password2=PASSWORD).is_redirect
    assert browser.get(f"{url}/people/{EMAIL}/%0a%ff%22", headers={"Referer": url + reset}).status_code == 404

    signed_in = requests.post(f"{url}/api/auth/app/v1/auth/login", json={"email": EMAIL, "password": PASSWORD})
    token = signed_in.json()["meta"]["session_token"]
    order = shop.order(sale, token)
    page = shop.call("POST", f"/orders/{order.json()['id']}/payments", token, json={"address": ADDRESS})
    assert requests.post(page.json()["url"], {"outcome": "paid", "webhook": "once"}, allow_redirects=False).ok
    return signed_up, order, [reset.rstrip("/").rpartition("/")[2]], [code, token, *browser.cookies.values()]


def test_an_id_follows_a_buyer_from_nginx_into_celery_and_nothing_private_does(shop, control, tmp_path):
    files = {path.stem: path for path in [*shop.stack.folder("logs").glob("*.log"), access_log(shop.stack)]}
    starts = {name: path.stat().st_size for name, path in files.items()}

    def text(*names):
        return "".join(files[name].read_bytes()[starts[name] :].decode() for name in names)

    def lines(names, **wanted):
        return [entry for entry in entries(text(*names)) if wanted.items() <= entry.items()]

    signed_up, order, links, tokens = walk(shop, control)
    [webhook] = wait_until(lambda: lines(["access"], path="/webhooks/demo", status=200))[-1:]
    for request_id in (signed_up.headers["X-Request-ID"], webhook["request_id"]):
        assert request_id != CLIENTS_ID
        assert lines(["access"], request_id=request_id, method="POST")
        assert lines(WEB_NODES, request_id=request_id, message="message_enqueued")
        wait_until(lambda: lines(["worker"], request_id=request_id, message="message_delivered"))  # noqa: B023
    assert lines(WEB_NODES, request_id=order.headers["X-Request-ID"], message="order_placed", order=order.json()["id"])

    for line in text("access", *WEB_NODES, *LIVE_NODES, "worker", "beat-1", "beat-2").split("\n")[:-1]:
        json.loads(line)

    in_urls = ["quillon.zed", *(link[-20:] for link in links)]
    private = [*in_urls, *tokens, IP, PASSWORD, TOKEN, shop.stack.password, *list(ADDRESS.values())[:4], CLIENTS_ID]

    def found_in(log):
        return [each for each in private if each in log]

    assert {name: found for name in files if (found := found_in(text(name)))} == {}
    assert found_in((tmp_path / "access.log").read_text()) == in_urls
