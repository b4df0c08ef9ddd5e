import re
from http.client import HTTPResponse

import pytest

from config.env import ROOT

pytestmark = pytest.mark.django_db

LIVENESS_TIMEOUT = 40


@pytest.mark.parametrize("path", ["/livez", "/readyz"])
@pytest.mark.parametrize(
    "call",
    [
        "GET {} HTTP/1.1\r\nHost: 192.0.2.7:8000\r\nUser-Agent: kube-probe/1.35\r\nConnection: close",
        "GET {}?from=balancer HTTP/1.1\r\nHost: [2001:db8::7]:8000\r\nX-Forwarded-Proto: http",
        "HEAD {} HTTP/1.1\r\nHost: any_name",
        "GET {} HTTP/1.0",
        "OPTIONS {} HTTP/1.0",
    ],
)
def test_probes_answer_however_a_load_balancer_calls_them(node, path, call):
    with node.send(f"{call.format(path)}\r\n\r\n".encode()) as client:
        response = HTTPResponse(client, method=call.split()[0])
        response.begin()
        assert (response.status, response.getheader("Cache-Control")) == (200, "no-store")


def test_a_worker_that_answers_has_a_thread_for_each_place_in_a_lane(node, settings):
    [worker] = node.master.children()
    assert worker.num_threads() > settings.LANES["order"][1]


def test_control_a_page_called_in_that_way_is_turned_away(node):
    assert node.get("/", headers={"Host": "192.0.2.7:8000"}, allow_redirects=False).status_code == 400


def test_the_liveness_timeout_outlasts_the_longest_request_that_nginx_waits_for():
    waits = re.findall(r"^proxy_read_timeout (\d+)s", (ROOT / "deploy/nginx/site.conf").read_text(), re.MULTILINE)
    assert 0 < int(*waits) < LIVENESS_TIMEOUT
    assert f"timeout of {LIVENESS_TIMEOUT} s" in (ROOT / "docs/operating.md").read_text()
