import uuid
from concurrent.futures import ThreadPoolExecutor

import requests

from tests.support.running_shop import answers


def test_500_shoppers_share_an_address_and_only_the_one_who_floods_is_stopped(shop):
    sale = shop.demo_sale(stock=5, buyers=501)
    flooder, *crowd = sale.tokens
    with ThreadPoolExecutor(20) as threads:
        honest = list(threads.map(lambda node: shop.order(sale, flooder, via=node), ["web-1", "web-2"] * 20))
    flood = shop.rush(sale, [flooder] * 200)

    assert answers(honest) == {201: 1, "limit_reached": 39}
    assert set(answers(flood)) == {"limit_reached", "rate_limited"}
    assert {response.headers["Retry-After"] for response in flood if response.status_code == 429} == {"1"}
    assert answers(shop.rush(sale, crowd)) == {201: 4, "all_held": 496}


def resets(shop, processes, forwarded_for):
    """The statuses of a password reset through each process, all for one new email. An address may ask for five."""
    body = {"email": f"{uuid.uuid4().hex}@example.com"}
    return [
        requests.post(
            f"{shop.url(process)}/api/auth/app/v1/auth/password/request",
            json=body,
            headers={"X-Forwarded-For": forwarded_for.format(number)},
            timeout=40,
        ).status_code
        for number, process in enumerate(processes)
    ]


def test_both_nodes_count_together(shop):
    assert resets(shop, ["web-1", "web-2"] * 4, "192.0.2.1") == [200] * 5 + [429] * 3


def test_a_forged_forwarded_for_changes_nothing(shop):
    assert resets(shop, ["nginx"] * 7, "192.0.2.{}") == [200] * 5 + [429] * 2
    # The control: straight to a node, this test is a trusted proxy, and the same header is believed.
    assert resets(shop, ["web-1"] * 7, "192.0.2.{}") == [200] * 7
