from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest
from django.test import override_settings

from shop.payments.gateways import PaymentRequest, get_gateway
from tests.support.gateway import DemoProvider
from tests.support.stripe_stand_in import StripeStandIn

from .inbox import Inbox


@pytest.fixture
def payment():
    def make(**changes):
        usual = {
            "payment_id": uuid4(),
            "order_id": uuid4(),
            "amount": 49_900,
            "currency": "USD",
            "description": "Midnight console",
            "email": "buyer@example.com",
            "return_url": "http://localhost:8000/orders/1/?from=gateway",
            "expires_at": datetime.now(UTC) + timedelta(minutes=10),
        }
        return PaymentRequest(**usual | changes)

    return make


@pytest.fixture(scope="package")
def inbox():
    with Inbox() as inbox:
        yield inbox


@pytest.fixture(scope="package")
def running_provider(tmp_path_factory, inbox):
    with DemoProvider(tmp_path_factory.mktemp("gateway"), webhook_url=inbox.url) as provider:
        yield provider


@pytest.fixture
def provider(running_provider):
    with override_settings(**running_provider.settings):
        yield running_provider
    running_provider.behave_well()


@pytest.fixture
def demo(provider):
    return get_gateway()


@pytest.fixture
def stand_in(inbox, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with StripeStandIn(webhook_url=inbox.url) as stand_in, override_settings(**stand_in.settings):
        yield stand_in


@pytest.fixture
def stripe(stand_in):
    return get_gateway()
