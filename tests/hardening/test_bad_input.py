"""One of each kind of fault that `test_odd_values.py` looks for, with the answer that it should get."""

import json
from itertools import product
from urllib.parse import urlencode

from tests.support.paying import ADDRESS

from .odd_values import NOISE
from .sending import JSON, MULTIPART, Request, fault_in, send

MANY = "&".join(["a=1"] * 1100)


def test_a_request_that_cannot_be_read_is_told_why(scene):
    for request in (
        Request("GET", "/", "stranger", MANY),
        Request("GET", "/no-such-page/%E8%8C%B6", "stranger", MANY, content_type="text/plain; charset=utf-8"),
        Request("GET", "/admin/orders/order/", query=MANY),
        Request("GET", "/api/v1/orders", query=MANY),
        Request("POST", "/basket/", body=MANY.encode()),
        Request("POST", "/api/v1/sales/drop/orders", body=MANY.encode()),
    ):
        answer = send(scene, request)
        assert (answer.status, "more than 1000 fields" in answer.text) == (400, True), request.path

    for body, cause in {b"9" * 5000: "too many digits", b"[" * 60_000: "too many levels"}.items():
        answer = send(scene, Request("POST", "/api/auth/app/v1/auth/login", "stranger", content_type=JSON, body=body))
        assert (answer.status, cause in answer.text) == (400, True)

    as_form_data = Request("POST", "/api/v1/sales/drop/orders", "buyer", fields={"sku": "A"}, content_type=MULTIPART)
    answer = send(scene, as_form_data)
    assert (answer.status, json.loads(answer.text)["errors"]) == (422, {"body": "Must be JSON."})


def test_what_is_no_address_and_no_charset_is_ignored(scene):
    assert send(scene, Request("GET", "/accounts/login/", "stranger", "next=//[")).status == 200
    order = Request("POST", "/api/v1/sales/drop/orders", "buyer", fields={"lines": [{"sku": "A", "quantity": 1}]})
    for parameter in ("charset=hex", "charset=undefined", "charset=ISO-8859-1", "a*=nothing''%41"):
        order.content_type = f"{JSON}; {parameter}"
        assert send(scene, order).status == 201, parameter
        assert send(scene, Request("GET", "/", query="a=%41", content_type=order.content_type)).status == 200


def test_a_redirect_leaves_room_for_the_cookies(scene, caplog):
    typed = ADDRESS | {"line1": NOISE[:2000]}
    for request in (
        Request("GET", "/admin/orders/order/", "stranger", "q=" + "/" * 1500 + NOISE[:2400]),
        Request("POST", "/admin/orders/order/", query=f"q={NOISE}", fields={"action": "send", "index": 0}),
        Request("POST", scene.fill("/orders/{held}/"), "stranger", f"utm={NOISE[:2300]}", typed),
        Request("GET", "/accounts/login/", "buyer", f"next=http://localhost/{NOISE}"),
    ):
        assert fault_in(scene, request, caplog) is None, request.path
        assert send(scene, request).status == 302

    answer = send(scene, Request("GET", "/admin/orders/order/", "stranger", f"q={NOISE[:2800]}"))
    assert answer.header("Location").endswith(NOISE[:2800])


def test_an_admin_filter_that_cannot_be_used_is_named(scene, admin_client):
    filters = {"created_at__year": "0", "tracking_number__regex": "(", "total__range": "1"}
    for page, (name, value) in product(["/admin/orders/order/", "/admin/orders/order/export/"], filters.items()):
        response = admin_client.get(f"{page}?{urlencode({'status__exact': 'paid', name: value})}", follow=True)
        assert response.redirect_chain == [("/admin/orders/order/", 302)]
        assert f"The list cannot be filtered by {name}={value}" in response.text


def test_an_admin_form_names_what_it_cannot_take(scene):
    for model in ("shippingrate", "taxrate", "discountcode"):
        answer = send(scene, Request("POST", f"/admin/pricing/{model}/add/", fields={"sale": "NaN"}))
        assert (answer.status, "Choose another" in answer.text) == (200, True)
    offer = {"offers-2-TOTAL_FORMS": 1, "offers-2-INITIAL_FORMS": 0, "offers-2-0-variant": "NaN"}
    offer |= {name.replace("-2-", "-"): value for name, value in offer.items()}
    assert "Choose another" in send(scene, Request("POST", "/admin/sales/sale/add/", fields=offer)).text
    answer = send(scene, Request("POST", "/admin/sales/sale/add/", fields={"_saveasnew": "1"}))
    assert (answer.status, answer.text) == (400, "This form has no Save as new.")
    form = Request("POST", "/admin/catalog/product/add/", fields={"name": "Cup", "variants-0-list_price": "sNaN"})
    form.fields |= {"variants-TOTAL_FORMS": 1, "variants-INITIAL_FORMS": 0, "images-TOTAL_FORMS": 0}
    assert "Enter a number" in send(scene, form).text
