import logging
import re
from unittest import mock

import pytest
from django.http import HttpResponse
from django.urls import path

from shop.infra import outbox
from shop.infra.outbox.delivery import deliver_due
from shop.infra.outbox.messages import HANDLERS
from shop.infra.request_id import request_id, working_for
from tests.support.monitoring import entries

pytestmark = [pytest.mark.urls(__name__), pytest.mark.django_db(transaction=True)]

AN_ID = "0123456789abcdef" * 2

urlpatterns = [
    path("id", lambda request: HttpResponse(request_id.get())),
    path("busy", lambda request: HttpResponse(status=503), name="busy"),
]


def test_a_trusted_proxys_id_is_used_and_ends_with_the_request(client):
    assert client.get("/id", headers={"X-Request-ID": AN_ID}).text == AN_ID
    assert request_id.get() == ""


@pytest.mark.parametrize(
    ("offered", "peer"),
    [(AN_ID, "203.0.113.9"), ("ann@example.com", "127.0.0.1"), (f"{AN_ID}\n", "127.0.0.1"), ("", "127.0.0.1")],
)
def test_any_other_id_is_replaced_and_the_client_is_told(client, offered, peer):
    response = client.get("/id", headers={"X-Request-ID": offered}, REMOTE_ADDR=peer)
    assert re.fullmatch("[0-9a-f]{32}", response.text)
    assert AN_ID != response.text == response["X-Request-ID"]


def test_a_failed_request_is_one_line_and_a_good_one_is_left_to_nginx(client, written):
    with mock.patch("shop.monitoring.metrics.web.SLOW", 1000):
        client.get("/id")
        client.get("/busy?q=private", headers={"X-Request-ID": AN_ID})
    [entry] = entries(written())
    assert entry.items() >= {"message": "request", "view": "busy", "status": 503, "request_id": AN_ID}.items()


def test_a_message_is_delivered_under_the_id_of_the_request_that_left_it(written):
    def ship(message):
        logging.getLogger("shop").info("Shipping")

    with mock.patch.dict(HANDLERS):
        with working_for(AN_ID):
            outbox.enqueue(outbox.handler(ship), key="one")
        deliver_due()
    assert [(entry["message"], entry["request_id"]) for entry in entries(written())] == [
        (message, AN_ID) for message in ("message_enqueued", "Shipping", "message_delivered")
    ]
