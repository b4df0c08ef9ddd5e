"""The real demo provider, as a process on a free port.

with DemoProvider(tmp_path, webhook_url=f"{live_server.url}/webhooks/demo") as provider:
    with override_settings(**provider.settings):
        charge = get_gateway().start(request)
        provider.pay(charge.url, webhook="twice")
        provider.wait_for_webhooks(charge.reference)
"""

import contextlib
import os
import signal
import subprocess
import time

import requests

from deploy.local.gateway import command
from deploy.local.places import ROOT
from deploy.local.ports import HOST, free_port
from deploy.local.program import answers_http
from shop.payments.demo_provider import signature
from tests.support.patience import wait_until

SECRET = "demo-gateway-secret"
PATIENCE = 60


class DemoProvider:
    def __init__(self, data, *, webhook_url, **environment):
        self.port = free_port()
        self.url = f"http://{HOST}:{self.port}"
        self.settings = {
            "PAYMENT_GATEWAY": "demo",
            "DEMO_GATEWAY_URL": self.url,
            "DEMO_GATEWAY_PUBLIC_URL": self.url,
            "DEMO_GATEWAY_SECRET": SECRET,
        }
        self.environment = {
            "DEMO_MODE": "on",
            "DEMO_GATEWAY_DATA": str(data),
            "DEMO_GATEWAY_WEBHOOK_URL": webhook_url,
            **environment,
        }

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()

    def start(self):
        self.process = subprocess.Popen(command(self.port), cwd=ROOT, env=self.environment, start_new_session=True)
        healthy = answers_http(self.port, "/healthz")
        try:
            wait_until(lambda: self.process.poll() is not None or healthy(), "the demo provider starts")
            assert self.process.poll() is None, "The demo provider stopped while starting."
        except BaseException:
            self.stop()
            raise

    def stop(self):
        """Kill it, as a crash would. `start` brings it back with the same records and port."""
        if self.process.poll() is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def pay(self, url, *, webhook=None):
        return self.submit(url, outcome="paid", webhook=webhook)

    def decline(self, url):
        return self.submit(url, outcome="declined")

    def submit(self, url, **form):
        return self.request("POST", url, data=form)

    def behave(self, **changes):
        """Set `delay`, `webhook_delay`, `late_by`, `webhook` or `cards`."""
        return self._control("POST", "behaviour", json=changes)

    def behave_well(self):
        self.behave(delay=0, webhook_delay=0, late_by=30, webhook="once", cards="accept")

    def charges(self):
        """Every charge as the provider has it, oldest first. Not slowed by `delay`."""
        found = []
        while page := self._control("GET", f"charges?after={found[-1]['number'] if found else 0}")["charges"]:
            found += page
        return found

    def events(self, reference):
        """`{"id", "body", "pending"}` for each event of a charge, oldest first, even those that were never sent."""
        return self._control("GET", f"charges/{reference}/events")["events"]

    def resend(self, event_id):
        self._control("POST", f"events/{event_id}/resend")

    def wait_for_webhooks(self, reference):
        wait_until(lambda: not any(event["pending"] for event in self.events(reference)), "webhooks are accepted")

    def request(self, method, url, **options):
        with requests.Session() as session:
            session.trust_env = False  # No proxy.
            return session.request(method, url, allow_redirects=False, timeout=PATIENCE, **options)

    def _control(self, method, path, **options):
        headers = {"Authorization": f"Bearer {SECRET}"}
        response = self.request(method, f"{self.url}/control/{path}", headers=headers, **options)
        assert response.ok, response.text
        return response.json()


def signed(body, *, secret=SECRET, age=0):
    """`(body, headers)` of a webhook, for a test that delivers an event itself."""
    body = body.encode() if isinstance(body, str) else body
    return body, {signature.HEADER: signature.sign(body, secret=secret, at=time.time() - age)}
