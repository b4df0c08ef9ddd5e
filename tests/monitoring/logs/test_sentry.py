"""Real nodes and a real worker, reporting to a receiver on loopback."""

import gzip
import json
import sys
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import brotli
import pytest
import requests

from config.celery import app
from deploy.local.ports import HOST, free_port
from deploy.local.program import answers_http
from shop.infra.request_id import working_for
from tests.support.monitoring import entries
from tests.support.patience import wait_until
from tests.support.processes import running, running_gunicorn
from tests.support.sockets import handshake_status

FAULTY = f"{__package__}.faulty"
PRIVATE = {"street": "Quince", "email": "ann.lee", "token": "opensesame", "link": "77ab-zz", "address": "203.0.113.9"}
TARGET = "/accounts/password/reset/key/77ab-zz/?to=12+Quince+Lane+ann.lee@example.com"
HEADERS = {"Cookie": "sessionid=opensesame", "X-Session-Token": "opensesame", "X-Forwarded-For": "203.0.113.9"}


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.headers["Content-Encoding"] == "br":  # The SDK prefers it, and Locust brings it along.
            body = brotli.decompress(body)
        elif self.headers["Content-Encoding"] == "gzip":
            body = gzip.decompress(body)
        self.server.envelopes.append(body.decode())
        self.send_response(200)
        self.end_headers()


@pytest.fixture
def sentry():
    with ThreadingHTTPServer((HOST, 0), Receiver) as server:
        server.envelopes = []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_errors_in_web_live_and_celery_are_reported_with_their_id_and_nothing_private(sentry, tmp_path):
    dsn = {
        "SENTRY_DSN": f"http://key@{HOST}:{sentry.server_port}/1",
        "SENTRY_RELEASE": "7",
        "SENTRY_ENVIRONMENT": "test",
    }
    log, web, queue = tmp_path / "log", free_port(), uuid.uuid4().hex
    live, ids = free_port(avoid=[web]), [uuid.uuid4().hex for _ in range(3)]
    worker = [f"--app={FAULTY}", "--quiet", "worker", "--without-mingle", "--concurrency=1", f"--queues={queue}"]
    with (
        running_gunicorn(log, web, f"{FAULTY}:web()", **dsn),
        running_gunicorn(log, live, f"{FAULTY}:live()", config="config.gunicorn_live", **dsn),
        running(log, "celery", *worker, **dsn),
    ):
        wait_until(lambda: answers_http(web, "/livez")() and answers_http(live, "/livez")())
        for _ in range(3):
            response = requests.get(f"http://{HOST}:{web}{TARGET}", headers=HEADERS | {"X-Request-ID": ids[0]})
            assert response.status_code == 500
        headers = {"Cookie": HEADERS["Cookie"], "X-Request-ID": ids[1]}
        assert handshake_status(f"http://{HOST}:{live}{TARGET}", additional_headers=headers) == 500
        with working_for(ids[2]):
            app.send_task("ship", [PRIVATE], queue=queue)
        wait_until(lambda: all(each in "".join(sentry.envelopes) for each in ids))

    events = [json.loads(envelope.splitlines()[2]) for envelope in sentry.envelopes]
    assert sorted(event["tags"]["request_id"] for event in events) == sorted(ids)  # The repeats were not sent.
    for event in events:
        assert (event["release"], event["environment"]) == ("7", "test")
        [error] = event["exception"]["values"]
        assert (error["type"], error["stacktrace"]["frames"][-1]["function"]) == ("ValueError", "ship")
        assert error["value"] == "Cannot ship for [email]"
    assert {entry["request_id"] for entry in entries(log.read_text()) if "exception" in entry} == set(ids)
    everything = "".join(sentry.envelopes) + log.read_text()
    assert [kind for kind, text in PRIVATE.items() if text in everything] == []


def test_with_no_dsn_the_sdk_is_not_imported(settings):
    assert (settings.SENTRY_DSN, "sentry_sdk" in sys.modules) == ("", False)
