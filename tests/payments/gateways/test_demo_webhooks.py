import time

import pytest
from django.test import override_settings

from shop.payments.gateways import BadWebhook, ChargeState, get_gateway
from tests.support.gateway import DemoProvider, signed

from .inbox import Inbox


@pytest.mark.parametrize(("webhook", "copies"), [(None, 1), ("once", 1), ("twice", 2), ("never", 0)])
def test_the_form_says_how_many_copies_are_sent(demo, provider, inbox, payment, webhook, copies):
    charge = demo.start(payment())
    provider.pay(charge.url, webhook=webhook)
    provider.wait_for_webhooks(charge.reference)
    [event] = provider.events(charge.reference)
    assert [body.decode() for body, _ in list(inbox.accepted.queue)].count(event["body"]) == copies


@pytest.mark.parametrize("behaviour", [{"webhook_delay": 0.3}, {"webhook": "late", "late_by": 0.3}])
def test_a_webhook_can_be_delayed(demo, provider, inbox, payment, behaviour):
    charge = demo.start(payment())
    provider.behave(**behaviour)
    before = time.time()
    provider.pay(charge.url)
    inbox.next_event(demo, charge)
    assert time.time() - before >= 0.3


def test_an_old_event_can_be_sent_again_as_it_was(demo, provider, inbox, payment):
    charge = demo.start(payment())
    demo.expire(charge.reference)
    expired = inbox.next_event(demo, charge)
    provider.pay(charge.url, webhook="never")
    provider.resend(expired.id)
    assert inbox.next_event(demo, charge) == expired


def test_a_webhook_is_tried_until_the_shop_is_back_even_across_a_crash(tmp_path, payment):
    with (
        Inbox() as inbox,
        DemoProvider(tmp_path, webhook_url=inbox.url) as provider,
        override_settings(**provider.settings),
    ):
        inbox.status = 503
        charge = get_gateway().start(payment())
        provider.pay(charge.url)
        assert inbox.refused.get(timeout=60)[0] == inbox.refused.get(timeout=60)[0]
        provider.stop()
        inbox.status = 200
        provider.start()
        assert inbox.next_event(get_gateway(), charge).charge.state == ChargeState.PAID


@pytest.fixture
def body(demo, provider, payment):
    charge = demo.start(payment())
    provider.pay(charge.url, webhook="never")
    return provider.events(charge.reference)[0]["body"]


def test_a_header_is_found_in_any_case(demo, body):
    body, headers = signed(body, age=60)
    assert demo.read_webhook(body, {name.lower(): value for name, value in headers.items()}).charge.amount == 49_900


@pytest.mark.parametrize(("flaw", "why"), [({"secret": "x"}, "match"), ({"age": 400}, "time"), ({"age": -400}, "time")])
def test_a_wrong_or_stale_signature_is_refused(demo, body, flaw, why):
    with pytest.raises(BadWebhook, match=why):
        demo.read_webhook(*signed(body, **flaw))


def test_a_changed_body_is_refused(demo, body):
    body, headers = signed(body)
    with pytest.raises(BadWebhook, match="does not match"):
        demo.read_webhook(body.replace(b"49900", b"1"), headers)


@pytest.mark.parametrize("nonsense", [b"\xff", b"[]", b"{}", b'{"id": "1", "charge": {"payment_id": 1}}'])
def test_signed_nonsense_is_refused(demo, nonsense):
    with pytest.raises(BadWebhook):
        demo.read_webhook(*signed(nonsense))
