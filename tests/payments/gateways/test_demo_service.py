import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
import urllib3

from deploy.local.gateway import command
from deploy.local.places import ROOT
from deploy.local.ports import free_port
from shop.payments.demo_provider.ledger import PAGE_SIZE
from shop.payments.gateways import GatewayError, GatewayUnavailable, get_gateway
from shop.payments.gateways import demo as client
from tests.support.gateway import SECRET, DemoProvider


@pytest.mark.parametrize("path", ["api/charges", "control/behaviour"])
@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer wröng"}])
def test_the_api_needs_the_secret(provider, path, headers):
    assert provider.request("GET", f"{provider.url}/{path}", headers=headers).status_code == 401


@pytest.mark.parametrize(
    "flaw", [{"amount": -1}, {"amount": 1.5}, {"currency": "usd"}, {"return_url": "http://localhost/\r\nA: b"}]
)
def test_a_bad_request_is_refused_by_the_fields_name(demo, payment, flaw):
    with pytest.raises(GatewayError, match=f"400.*{next(iter(flaw))} must be"):
        demo.start(payment(**flaw))


@pytest.mark.parametrize(("body", "error"), [('{"delay": "nan"}', "delay"), ('{"dely": 1}', "dely"), ("[", "JSON")])
def test_bad_behaviour_is_refused_with_its_cause(provider, body, error):
    headers = {"Authorization": f"Bearer {SECRET}"}
    answer = provider.request("POST", f"{provider.url}/control/behaviour", data=body, headers=headers)
    assert answer.status_code == 400
    assert error in answer.json()["error"]


def test_browsers_are_sent_to_the_public_address(demo, payment, settings):
    settings.DEMO_GATEWAY_PUBLIC_URL = "http://localhost:8026"
    assert demo.start(payment()).url.startswith("http://localhost:8026/pay/")


def test_slow_calls_hold_up_neither_each_other_nor_a_buyer(tmp_path, inbox, payment, settings):
    with (
        ThreadPoolExecutor(100) as pool,
        DemoProvider(tmp_path, webhook_url=inbox.url, DEMO_GATEWAY_DELAY="600") as provider,
    ):
        settings.DEMO_GATEWAY_URL = provider.url
        calls = [pool.submit(get_gateway().start, payment()) for _ in range(100)]
        while len(charges := provider.charges()) < 100:
            assert not any(call.done() for call in calls)
        assert provider.pay(f"{provider.url}/pay/{charges[0]['reference']}").status_code == 303
    assert {type(call.exception()) for call in calls} == {GatewayUnavailable}


def test_a_call_that_timed_out_can_be_repeated(demo, provider, payment, monkeypatch):
    request = payment()
    provider.behave(delay=30)
    with monkeypatch.context() as patch:
        patch.setattr(client, "TIMEOUT", urllib3.Timeout(0.2))
        with pytest.raises(GatewayUnavailable):
            demo.start(request)
    provider.behave(delay=0)
    charge = demo.start(request)
    made = [each["reference"] for each in provider.charges() if each["payment_id"] == str(request.payment_id)]
    assert made == [charge.reference]


def test_a_call_waits_for_a_slow_gateway_but_not_as_long_as_nginx():
    assert 15 < client.TIMEOUT.read_timeout < 35 - client.TIMEOUT.connect_timeout


def test_the_audit_reads_past_the_first_page(demo, payment):
    since = datetime.now(UTC)
    with ThreadPoolExecutor(8) as pool:
        started = set(pool.map(demo.start, [payment() for _ in range(PAGE_SIZE + 1)]))
    listed = list(demo.charges(since=since))
    assert (set(listed), len(listed)) == (started, PAGE_SIZE + 1)


@pytest.mark.parametrize(
    ("name", "value"), [("DEMO_MODE", "off"), ("DEMO_GATEWAY_DELAY", "soon"), ("DEMO_GATEWAY_WEBHOOK_URL", "")]
)
def test_a_bad_setting_stops_the_provider_with_its_name(provider, name, value):
    environment = provider.environment | {name: value}
    result = subprocess.run(command(free_port()), cwd=ROOT, env=environment, capture_output=True, text=True, timeout=60)
    assert result.returncode == 1
    assert result.stderr.startswith(f"{name} must be")


def test_the_provider_loads_nothing_that_could_reach_the_shops_data():
    code = "import sys, shop.payments.demo_provider.provider; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert "sqlite3" in loaded
    assert not {"django", "config", "psycopg", "redis"} & set(loaded)
