"""Every call here goes to the test's own receiver. Other addresses are only judged, by functions that open nothing."""

import socket
import ssl
import subprocess
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial
from ipaddress import ip_address

import pytest
import standardwebhooks
from django.utils import timezone

from deploy.local.ports import HOST
from shop.infra.jobs import Run
from shop.infra.outbox import Message, relay
from shop.infra.outbox.delivery import deliver_due, retry
from shop.infra.outbox.models import OutboxMessage
from shop.orders.steps import cancel_order, fulfil_order
from shop.warehouse.jobs import prune_warehouse
from shop.warehouse.models import Delivery, Webhook
from shop.warehouse.webhooks import posting, sending
from shop.warehouse.webhooks.destinations import BadDestination, check_url, is_allowed
from tests.dashboard.staff import ORDERS, signed_in_as
from tests.support.patience import wait_until
from tests.support.paying import ADDRESS
from tests.support.racing import race
from tests.support.selling import buy, make_buyer

from .orders import bought, fresh, paid_order
from .receiver import Receiver

WEBHOOKS, LOG = "/admin/warehouse/webhook/", "/admin/warehouse/delivery/"


def ship_to(url, sale, count=1):
    Webhook.objects.get_or_create(url=url, events=["shipped"])
    for _ in range(count):
        fulfil_order(order_id=paid_order(sale).id)
    deliver_due()


def answers():
    return [answer for each in Delivery.objects.order_by("happened_at") for _, answer in each.answers]


def skip_the_wait():
    retry(OutboxMessage.objects.all())
    deliver_due()


@pytest.mark.parametrize("is_warehouse", [False, True])
def test_staff_set_one_up_and_it_gets_its_events_signed(till, sale, receiver, is_warehouse):
    form = {
        "url": receiver.url,
        "events": "paid",
        "is_active": "on",
        **({"is_warehouse": "on"} if is_warehouse else {}),
    }
    page = signed_in_as("Sale manager").post(f"{WEBHOOKS}add/", form, follow=True)
    secret = Webhook.objects.get().secret
    assert secret in page.text
    order = bought(till)
    deliver_due()
    assert fresh(order).can_change_address != is_warehouse
    fulfil_order(order_id=order.id), deliver_due()

    [(headers, body)] = receiver.calls
    event = standardwebhooks.Webhook(secret).verify(body, headers)
    sent = event["data"]["order"]
    assert (event["type"], sent["id"], sent["address"]["line1"]) == ("order.paid", str(order.id), ADDRESS["line1"])
    with pytest.raises(standardwebhooks.WebhookVerificationError):
        standardwebhooks.Webhook(secret).verify(body.replace(b"1500", b"1501"), headers)


def test_it_is_retried_under_one_id_then_given_up_and_can_be_sent_again(sale, receiver, admin_client):
    receiver.status = 500
    ship_to(receiver.url, sale)
    assert Delivery.objects.get().next_attempt_at > timezone.now()
    for _ in sending.WAITS:
        skip_the_wait()
    assert (answers(), Delivery.objects.get().state) == (["HTTP 500"] * 10, "failed")
    assert not OutboxMessage.objects.exclude(state="done").exists()
    assert "failed for good: 1" in admin_client.get(ORDERS).text

    receiver.status, delivery = 204, Delivery.objects.get()
    for _ in range(2):
        admin_client.post(LOG, {"action": "send_again", "_selected_action": delivery.pk})
    deliver_due()
    sending.send_webhook(Message("a repeat"), delivery_id=str(delivery.id), attempts=10)
    assert "HTTP 204" in admin_client.get(f"{LOG}{delivery.pk}/change/").text
    assert (len(receiver.calls), len({headers["webhook-id"] for headers, _ in receiver.calls})) == (11, 1)


def test_a_redirect_is_not_followed(sale, receiver):
    receiver.status = 307
    ship_to(receiver.url, sale)
    assert (len(receiver.calls), answers()) == (1, ["HTTP 307. Redirects are not followed."])


def test_a_receiver_that_drips_is_cut_off_and_then_rested(sale, receiver, monkeypatch):
    monkeypatch.setattr(posting, "ANSWER_SECONDS", 0.5)
    receiver.drips = True
    ship_to(receiver.url, sale, count=2)
    assert answers() == ["No answer in time.", "Not sent: another call to it has just timed out."]


@pytest.mark.parametrize("control", [False, True])
def test_mail_goes_out_while_a_receiver_hangs(sale, receiver, mailoutbox, settings, monkeypatch, control):
    if control:
        monkeypatch.setattr(relay, "BACKGROUND", set())
    settings.OUTBOX_THREADS, receiver.drips = 1, True
    Webhook.objects.create(url=receiver.url, events=["cancelled"])
    held = buy(make_buyer())
    cancel_order(order_id=held.id, customer_id=held.customer_id)
    looks, look = [], relay.next_due
    monkeypatch.setattr(relay, "next_due", lambda *args, **kwargs: looks.append(1) or look(*args, **kwargs))
    with ThreadPoolExecutor(1) as threads:
        threads.submit(race, [partial(relay.relay, shift=60)])
        wait_until(lambda: receiver.calls)
        fulfil_order(order_id=paid_order(sale).id)
        enough = len(looks) + 10
        wait_until(lambda: mailoutbox or len(looks) > enough)
        sent = len(mailoutbox)
        receiver.closing.set()
    assert sent == (0 if control else 1)


def test_one_that_is_switched_off_or_deleted_is_sent_no_more(sale, receiver, admin_client):
    receiver.status = 500
    ship_to(receiver.url, sale)
    Webhook.objects.update(is_active=False)
    ship_to(receiver.url, sale), skip_the_wait()
    assert (len(receiver.calls), Delivery.objects.get().state) == (1, "failed")
    sending.resend(Delivery.objects.all())
    admin_client.post(f"{WEBHOOKS}{Webhook.objects.get().pk}/delete/", {"post": "yes"})
    deliver_due()
    assert (Delivery.objects.count(), OutboxMessage.objects.exclude(state="done").count()) == (0, 0)


def test_the_log_is_pruned_after_a_month(sale, receiver):
    ship_to(receiver.url, sale, count=2)
    Delivery.objects.filter(pk=Delivery.objects.first().pk).update(happened_at=timezone.now() - timedelta(days=31))
    prune_warehouse(Run(timezone.now()))
    assert Delivery.objects.count() == 1


def test_only_public_addresses_are_allowed_and_the_demo_still_refuses_metadata(settings):
    metadata = "169.254.169.254 ::ffff:169.254.169.254 64:ff9b::a9fe:a9fe fd00:ec2::254 168.63.129.16 100.100.100.200"
    private = "127.0.0.1 10.0.0.1 172.16.0.1 192.168.0.1 100.64.0.1 ::1 fc00::1 ::ffff:10.0.0.1 ::10.0.0.1 2002:a00:1::"
    public = ["93.184.215.14", "2606:2800:21f::1", "64:ff9b::5db8:d70e"]
    everything = [*metadata.split(), "0.0.0.0", "224.0.0.1", "fe80::1", *private.split(), *public]
    for settings.DEMO_MODE, allowed in [(False, public), (True, [*private.split(), *public])]:
        assert [each for each in everything if is_allowed(ip_address(each))] == allowed


def test_a_url_is_judged_as_it_is_saved(settings):
    settings.DEMO_MODE = False
    assert check_url("https://warehouse.example:8443/in?token=1").port == 8443
    hosts = [
        "localhost",
        "a.localhost.",
        "10.0.0.1",
        "0x7f.1",
        "2130706433",
        "[::1]",
        "169.254.169.254",
        "u:p@a.example",
    ]
    for url in [*(f"https://{host}/" for host in hosts), "http://a.example/", "file:///etc", "https://", "https://a:b"]:
        with pytest.raises(BadDestination):
            check_url(url)


@pytest.fixture
def secure(tmp_path, monkeypatch):
    """A receiver with a certificate for warehouse.example. Every name leads to it, and to nothing else."""
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=warehouse.example"
    command += f" -addext subjectAltName=DNS:warehouse.example -keyout {key} -out {certificate}"
    subprocess.run(command.split(), check=True, capture_output=True)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    look_up, receiver, context = socket.getaddrinfo, Receiver(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    receiver.socket, receiver.asked = context.wrap_socket(receiver.socket, server_side=True), []

    def resolve(host, *args, **kwargs):
        receiver.asked += [host] if host.endswith(".example") else []
        return look_up(HOST, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    with receiver:
        yield receiver


@pytest.mark.parametrize("control", [False, True])
def test_in_production_a_name_that_leads_inside_is_not_called(sale, secure, settings, control):
    settings.DEMO_MODE = control
    ship_to(f"https://warehouse.example:{secure.server_port}/", sale)
    assert (secure.connections, "not on the public internet" in answers()[0]) == (int(control), not control)
    assert secure.asked == ["warehouse.example"]  # Once, so a second answer could not lead elsewhere.
    assert [headers["Host"] for headers, _ in secure.calls] == [f"warehouse.example:{secure.server_port}"] * control


def test_a_certificate_for_another_name_is_refused(sale, secure):
    ship_to(f"https://other.example:{secure.server_port}/", sale)
    assert (secure.calls, answers()) == ([], ["Its certificate or TLS was refused."])
