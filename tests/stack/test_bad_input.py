"""NGINX turns a response whose headers outgrow its buffer into a 503, which no test of Django alone would see."""

from urllib.parse import urlencode

import requests

from tests.hardening.odd_values import NOISE


def test_a_long_or_odd_request_is_never_the_shops_failure(shop):
    sale = shop.demo_sale(stock=5, buyers=1)
    buy, signed_in = f"/sales/{sale.sale}/buy/?", {"sessionid": sale.tokens[0], "csrftoken": "t" * 32}
    expected = {
        f"{buy}sku={sale.skus[0]}&utm={NOISE}": 200,
        buy + urlencode({"sku": [f"{number:064}" for number in range(50)]}, doseq=True): 200,
        f"/admin/orders/order/?q={'%2F' * 1200}": 200,
        "/accounts/login/?next=//[": 200,
        "/orders/?" + "a&" * 1100: 400,
    }
    for address, status in expected.items():
        assert requests.get(shop.url() + address, timeout=40).status_code == status, address[:60]

    headers = {"X-CSRFToken": signed_in["csrftoken"], "Idempotency-Key": "k"}
    form = shop.call("POST", f"/sales/{sale.sale}/orders", cookies=signed_in, headers=headers, files={"a": (None, "1")})
    assert (form.status_code, form.json()["errors"]) == (422, {"body": "Must be JSON."})
    assert (
        shop.call("GET", "/orders", sale.tokens[0], headers={"Content-Type": "a/b; c*=nothing''%41"}).status_code == 200
    )
