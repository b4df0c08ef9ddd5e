"""Connections to a mail server that limits them, as real ones do."""

import socketserver
import threading

import pytest

from deploy.local.ports import HOST
from shop.infra.outbox import enqueue_mail
from shop.infra.outbox.delivery import deliver_due, retry
from shop.infra.outbox.models import OutboxMessage
from shop.infra.outbox.templatetags.outbox import parked_messages_warning


class Session(socketserver.StreamRequestHandler):
    def handle(self):
        self.server.sessions.append(mails := [])
        self.wfile.write(b"220 Ready\r\n")
        for line in self.rfile:
            reply = b"250 OK"
            if line.lower().startswith(b"mail") and len(mails) == self.server.most:
                self.wfile.write(self.server.farewell)
                return
            if b"nobody@" in line:
                reply = b"550 No such mailbox"
            elif line.lower().startswith(b"data"):
                self.wfile.write(b"354 Go on\r\n")
                mails.append(b"".join(iter(self.rfile.readline, b".\r\n")))
            self.wfile.write(self.server.replies.get(line[:4].lower(), reply) + b"\r\n")


@pytest.fixture
def server(settings):
    with socketserver.ThreadingTCPServer((HOST, 0), Session) as server:
        server.sessions, server.most, server.replies = [], None, {}
        options = {"host": HOST, "port": server.server_address[1], "timeout": 30}
        settings.MAILERS = {"default": {"BACKEND": "django.core.mail.backends.smtp.EmailBackend", "OPTIONS": options}}
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def send_to(*names):
    for name in names:
        enqueue_mail(key=name, to=[f"{name}@example.com"], subject="Tonight", text="Hello")
    deliver_due()
    return list(OutboxMessage.objects.order_by("id").values_list("state", flat=True))


def test_many_mails_share_one_connection(server):
    assert send_to(*"abcde") == ["done"] * 5
    assert list(map(len, server.sessions)) == [5]


@pytest.mark.parametrize("farewell", [b"421 Too many messages\r\n", b"552 That is enough\r\n", b""])
def test_a_connection_that_the_server_ends_costs_no_attempt(server, farewell):
    server.most, server.farewell = 2, farewell
    assert send_to(*"abcde") == ["done"] * 5
    assert list(map(len, server.sessions)) == [2, 2, 1]


def test_a_refused_address_fails_its_own_mail_alone(server):
    assert send_to("a", "nobody", "b") == ["done", "refused", "done"]
    assert "No such mailbox" in OutboxMessage.objects.get(key="nobody").error
    assert list(map(len, server.sessions)) == [1, 1]  # It was not offered a second time.


@pytest.mark.parametrize(
    ("step", "reply", "state"),
    [
        (b"rcpt", b"550 No such mailbox", "refused"),
        (b"rcpt", b"552 The mailbox is full", "refused"),
        (b"data", b"554 It looks like spam", "refused"),
        (b"rcpt", b"450 Try later", "waiting"),
        (b"data", b"451 Try later", "waiting"),
        (b"rcpt", b"530 Sign in first", "waiting"),
        (b"mail", b"550 You may not send as that", "waiting"),
    ],
)
def test_only_a_lasting_refusal_of_the_mail_itself_ends_it(server, step, reply, state):
    server.replies[step] = reply
    assert send_to("a") == [state]
    assert (OutboxMessage.objects.get().attempts, parked_messages_warning()) == (1, {"parked": 0})

    server.replies.clear()
    assert retry(OutboxMessage.objects.all()) == 1
    assert send_to() == ["done"]
