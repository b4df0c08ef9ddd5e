"""With the real gateway process, workers, beats and mail server."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from tests.support.gateway import SECRET
from tests.support.patience import wait_until
from tests.support.paying import ADDRESS
from tests.support.running_shop import answers

WORKERS = ("worker", "beat-1", "beat-2")


class Buyer:
    def __init__(self, shop, sale, number):
        self.shop, self.token, self.email = shop, sale.tokens[number - 1], f"{sale.sale}-{number}@example.com"
        self.path = f"/orders/{shop.order(sale, self.token).json()['id']}"

    def open_page(self):
        return self.shop.call("POST", f"{self.path}/payments", self.token, json={"address": ADDRESS})

    def state(self):
        order = self.shop.call("GET", self.path, self.token).json()
        return order["status"], order["payment_status"]

    def subjects(self):
        found = requests.get(f"{self.shop.url('mail')}/api/v1/search", {"query": f"to:{self.email}"}).json()
        return [message["Subject"] for message in found["messages"]]


def pay(page, webhook):
    assert requests.post(page.json()["url"], {"outcome": "paid", "webhook": webhook}, allow_redirects=False).ok


def charges_at_gateway(shop):
    headers = {"Authorization": f"Bearer {SECRET}"}
    return len(requests.get(f"{shop.url('gateway')}/control/charges", headers=headers).json()["charges"])


def set_gateway_delay(shop, seconds):
    headers = {"Authorization": f"Bearer {SECRET}"}
    assert requests.post(f"{shop.url('gateway')}/control/behaviour", json={"delay": seconds}, headers=headers).ok


def test_a_payment_is_found_whether_its_webhook_comes_twice_or_never(shop):
    sale = shop.demo_sale(stock=2, buyers=2)
    buyers = [Buyer(shop, sale, number) for number in (1, 2)]
    for buyer, webhook in zip(buyers, ("twice", "never"), strict=True):
        pay(buyer.open_page(), webhook)
    wait_until(lambda: all(buyer.state() == ("paid", "paid") and buyer.subjects() for buyer in buyers), seconds=90)
    assert [len(buyer.subjects()) for buyer in buyers] == [1, 1]
    shop.assert_clean_audit(sale)


def test_with_beats_and_workers_down_holds_lapse_and_payments_land(shop):
    shop.stop(*WORKERS)
    try:
        sale = shop.demo_sale(stock=1, buyers=2, hold=4)
        slow = Buyer(shop, sale, 1)
        slow_page = slow.open_page()
        wait_until(lambda: slow.state()[0] == "expired")
        quick = Buyer(shop, sale, 2)
        pay(quick.open_page(), "once")
        wait_until(lambda: quick.state() == ("paid", "paid"))
        pay(slow_page, "once")
        wait_until(lambda: slow.state() == ("expired", "paid"))
    finally:
        shop.start(*WORKERS)
    wait_until(lambda: slow.state() == ("expired", "refunded") and slow.subjects() and quick.subjects())
    shop.assert_clean_audit(sale)


@pytest.mark.long
def test_a_gateway_that_takes_15_seconds_holds_up_no_other_buyer(shop):
    sale = shop.demo_sale(stock=60, buyers=60)
    payers = [Buyer(shop, sale, number) for number in range(1, 25)]  # More than their lane runs at once.
    before = charges_at_gateway(shop)
    set_gateway_delay(shop, 15)
    try:
        with ThreadPoolExecutor(len(payers)) as threads:
            pages = [threads.submit(payer.open_page) for payer in payers]
            wait_until(lambda: charges_at_gateway(shop) == before + len(payers))
            assert answers(shop.rush(sale, sale.tokens[24:], at_once=8)) == {201: 36}
            answered_meanwhile = answers(page.result() for page in pages if page.done())
    finally:
        set_gateway_delay(shop, 0)
    assert not answered_meanwhile  # So the others had bought before the gateway first answered.
    assert answers(page.result() for page in pages) == {200: 24}
