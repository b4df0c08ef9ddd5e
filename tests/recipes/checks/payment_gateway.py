import pytest
from django.core.exceptions import ImproperlyConfigured

from shop.payments.gateways import BadWebhook, GatewayUnavailable, get_gateway
from shop.payments.refunding import refund_order
from tests.support.gateway import SECRET, DemoProvider, signed
from tests.support.paying import Till, state_of
from tests.support.selling import buy, differences, make_buyer, make_sale


@pytest.fixture(autouse=True)
def acme(live_server, tmp_path, settings, monkeypatch):
    """The gateway is the one that .env names. Only its address and secret are the test's."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with DemoProvider(tmp_path, webhook_url=f"{live_server.url}/webhooks/acme") as provider:
        settings.ACME_URL, settings.ACME_SECRET = provider.url, SECRET
        yield provider


def test_an_order_is_paid_by_webhook_and_refunded(acme, client):
    make_sale(stock=1)
    till, order = Till(acme), buy(make_buyer())
    payment = till.start(order)
    assert payment.gateway == "acme"
    assert "https://pay.acme.example" in client.get("/basket/")["Content-Security-Policy"]

    acme.pay(payment.url, webhook="twice")
    acme.wait_for_webhooks(payment.reference)
    assert (state_of(order), till.kept(order), differences()) == (("paid", "paid"), order.total, [])

    refund_order(order_id=order.id, restock=True)
    assert state_of(order) == ("refunded", "refunded")
    acme.wait_for_webhooks(payment.reference)
    assert (till.kept(order), differences()) == (0, [])


def test_bad_webhooks_an_outage_and_a_missing_secret_each_have_their_error(acme, settings):
    make_sale(stock=1)
    till, gateway = Till(acme), get_gateway()
    payment = till.charge(till.start(buy(make_buyer())))
    (body,) = till.events(payment)
    assert gateway.read_webhook(*signed(body)).charge.payment_id == payment.id
    for webhook in (signed(body, secret="another"), signed(body, age=600), signed("[]")):
        with pytest.raises(BadWebhook):
            gateway.read_webhook(*webhook)

    acme.stop()
    with pytest.raises(GatewayUnavailable):
        gateway.fetch(payment.reference)

    settings.ACME_SECRET = ""
    with pytest.raises(ImproperlyConfigured, match="ACME_SECRET"):
        get_gateway()
