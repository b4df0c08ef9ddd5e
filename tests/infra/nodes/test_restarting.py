import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from tests.infra.fanout.test_nodes import has_ended
from tests.support.patience import soon, wait_until

from .web_nodes import PATIENCE, web_node

pytestmark = pytest.mark.django_db

NEEDS_A_MIGRATION = """
from shop.infra.nodes.readiness import needed_migrations
needed_migrations()["accounts", "9999_next"] = set()
"""


def is_refusing(node):
    try:
        node.get("/livez")
    except requests.ConnectionError:
        return True


def test_a_reload_serves_new_code_and_lets_old_requests_finish(node):
    [old] = node.master.children()
    node.deploy("second")
    with node.holding(1) as [held]:
        assert node.get("/release").text == "first"
        node.master.send_signal(signal.SIGHUP)
        wait_until(lambda: node.get("/release").text == "second")  # Any that failed meanwhile would raise.
        assert not has_ended(old)
    assert held.result().text == "first"
    soon(lambda: not old.is_running())
    assert (node.process.poll(), len(node.master.children())) == (None, 1)


@pytest.mark.parametrize(
    ("mistake", "said"),
    [("def (", "SyntaxError"), (NEEDS_A_MIGRATION, "accounts.9999_next")],
    ids=["typo", "unmigrated"],
)
def test_code_that_cannot_serve_is_refused_and_a_dead_worker_is_replaced_with_the_old(node, mistake, said):
    before, refusals = node.get("/release").text, node.log().count("reload_refused")
    node.deploy("broken", then=mistake)
    node.master.send_signal(signal.SIGHUP)
    wait_until(lambda: node.log().count("reload_refused") > refusals, seconds=PATIENCE)
    assert said in node.log()

    [worker] = node.master.children()
    worker.kill()
    soon(lambda: not worker.is_running())
    assert node.get("/release").text == before


def test_on_sigterm_a_node_fails_readiness_serves_on_and_finishes_what_it_has(tmp_path):
    with web_node(tmp_path, DRAIN_SECONDS="3600", WEB_CONCURRENCY="2") as node:
        workers = soon(lambda: len(found := node.master.children()) == 2 and found)
        assert node.get("/readyz").status_code == 200
        with node.holding(1) as [held]:
            node.master.terminate()
            soon(lambda: node.get("/readyz").status_code == 503)
            with ThreadPoolExecutor(8) as threads:  # Enough to reach both workers.
                assert {each.text for each in threads.map(node.get, ["/readyz"] * 32)} == {"shutting down\n"}
            assert [node.get(path).status_code for path in ("/livez", "/release")] == [200, 200]

            node.master.terminate()  # A second one ends the drain.
            soon(lambda: is_refusing(node))
            assert node.process.poll() is None
        assert (held.result().status_code, node.process.wait(PATIENCE)) == (200, 0)
        assert all(map(has_ended, workers))


def test_no_worker_outlives_a_master_that_was_killed_however_busy_its_connection(tmp_path):
    with web_node(tmp_path) as node, requests.Session() as kept_alive:
        [worker] = node.master.children()
        url = node.get("/release").url
        kept_alive.get(url)
        node.master.kill()
        wait_until(lambda: kept_alive.get(url).headers["Connection"] == "close", seconds=20)
        soon(lambda: has_ended(worker))
