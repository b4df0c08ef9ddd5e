"""What docs/production.md has an operator do, and see."""

import asyncio
import json
import re
import ssl

import pytest
import requests
from websockets.asyncio.client import connect

from deploy.local.places import ROOT
from deploy.local.ports import free_port
from tests.support.forms import form_of
from tests.support.patience import wait_until
from tests.support.people import totp

from . import files
from .buyers import Buyer, see_the_picture
from .installation import output


def test_the_settings_pass_djangos_deployment_checks_with_only_those_on_subdomains_silenced(shop):
    check = ["check", "--deploy", "--fail-level=DEBUG"]
    others = int(not (ROOT / "static").is_dir())  # The warning that there is no such folder yet.
    assert f"no issues ({2 + others} silenced)" in output(shop.manage(*check))
    assert f"no issues ({others} silenced)" in output(shop.manage(*check, HSTS_SUBDOMAINS="on"))


def test_hsts_leaves_subdomains_alone(shop):
    assert shop.visitor().get(f"{shop.url}/basket/", timeout=40).headers["Strict-Transport-Security"] == "max-age=3600"


def test_a_release_stops_at_settings_that_are_unfit(shop):
    result = shop.execute(files.command_of("prepare"), DEBUG="on", SITE_URL="http://localhost")
    assert (result.returncode, result.stdout) == (1, "")
    assert "DEBUG" in result.stderr
    assert "SECURE_SSL_REDIRECT" in result.stderr


def test_neither_a_release_nor_a_node_starts_in_another_currency(shop):
    for command in (files.command_of("prepare"), files.command_of("web@", port=free_port())):
        result = shop.execute(["/usr/bin/timeout", "60", *command], CURRENCY="JPY")
        assert result.returncode == 1
        assert "CURRENCY is JPY, but the prices are in USD" in result.stderr


def test_the_first_admin_signs_in_over_tls_and_sets_up_a_second_factor(shop):
    password = "a password of my own"
    output(
        shop.manage("createsuperuser", "--no-input", "--email=Owner@example.com", DJANGO_SUPERUSER_PASSWORD=password)
    )
    browser = shop.visitor()
    page = browser.get(f"{shop.url}/admin/", timeout=40)
    form = form_of(page) | {"username": "owner@example.com", "password": password}
    page = browser.post(page.url, form, headers={"Origin": shop.url}, timeout=40)
    page = browser.post(page.url, form_of(page) | {"password": password}, headers={"Origin": shop.url}, timeout=40)
    assert "/2fa/totp/activate/" in page.url
    code = totp(re.search(r"\b[A-Z2-7]{32}\b", page.text)[0])
    assert browser.post(page.url, form_of(page) | {"code": code}, headers={"Origin": shop.url}, timeout=40).ok
    page = browser.get(f"{shop.url}/admin/", timeout=40)
    assert (page.status_code, page.url) == (200, f"{shop.url}/admin/")
    assert page.headers["Strict-Transport-Security"].startswith("max-age=3600")
    assert {cookie.name: cookie.secure for cookie in browser.cookies} == {"csrftoken": True, "sessionid": True}


def test_plain_http_is_sent_to_https_but_a_certificate_can_be_renewed(shop):
    (challenges := shop.folder / ".well-known" / "acme-challenge").mkdir(parents=True)
    (challenges / "token").write_text("proof")
    assert requests.get(f"{shop.local('http')}/.well-known/acme-challenge/token", timeout=40).text == "proof"
    answer = requests.get(f"{shop.local('http')}/sales/drop/?a=1", allow_redirects=False, timeout=40)
    assert (answer.status_code, answer.headers["Location"]) == (301, "https://127.0.0.1/sales/drop/?a=1")


@pytest.mark.parametrize("node", ["web", "live"])
@pytest.mark.parametrize("path", ["/livez", "/readyz", "/metrics"])
def test_monitors_reach_a_node_by_its_address_over_plain_http(shop, node, path):
    shop.start("web", "live")
    headers = {"Authorization": f"Bearer {shop.settings['MONITOR_TOKEN']}", "Host": "10.1.2.3:8000"}
    assert requests.get(shop.local(node) + path, headers=headers, allow_redirects=False, timeout=40).status_code == 200


def test_a_socket_opens_over_tls(shop):
    shop.start("live")
    trust = ssl.create_default_context(cafile=shop.certificate)
    address = f"{shop.url.replace('https', 'wss')}/ws/sales/drop"

    async def first_message():  # The threaded client would read and write one TLS socket from two threads.
        async with connect(address, ssl=trust, origin=shop.url, proxy=None, open_timeout=40) as socket:
            return await asyncio.wait_for(socket.recv(), 40)

    assert json.loads(asyncio.run(first_message()))["state"] == "open"


def test_a_shopper_gets_mail_by_starttls_with_a_password_and_pays_by_stripes_webhook(shop):
    shop.start("worker", "beat")
    buyer, mailbox = Buyer(shop), f"{shop.local('mail')}/api/v1"

    def mails():
        return requests.get(f"{mailbox}/search", {"query": f"to:{buyer.email}"}, timeout=40).json()["messages"]

    wait_until(mails, "the mail with the code")
    mail = requests.get(f"{mailbox}/message/{mails()[0]['ID']}", timeout=40).json()
    assert mail["From"] == {"Name": "Corner Shop", "Address": "orders@example.com"}

    assert buyer.type_code(mail["Text"]).order().start_paying().pay().status == "paid"


def test_the_buckets_policy_shows_product_pictures_and_nothing_else(shop):
    assert see_the_picture(shop).headers["Content-Type"].startswith("image/")
    output(shop.manage("check_bucket"))

    bucket, policy = shop.settings["S3_BUCKET"], (ROOT / "deploy" / "bucket-policy.json").read_text()
    shop.set_bucket_policy(bucket, policy.replace("products/*", "check-*"))
    try:
        complaints = shop.manage("check_bucket").stderr
    finally:
        shop.set_bucket_policy(bucket, policy)
    assert "Product pictures cannot be seen" in complaints
    assert "Anyone can read objects outside products/" in complaints
