import os
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from tests.infra.fanout.test_nodes import has_ended
from tests.support.patience import soon, wait_until

from .web_nodes import PATIENCE, web_node

pytestmark = pytest.mark.django_db


def is_refusing(node):
    try:
        node.get("/livez")
    except requests.ConnectionError:
        return True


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


def test_control_gunicorns_own_worker_leaves_a_caller_waiting_while_it_stops(tmp_path):
    with web_node(tmp_path, "--worker-class=gthread", DRAIN_SECONDS="0") as node, node.holding(1):
        node.master.terminate()
        with pytest.raises(requests.ReadTimeout):
            wait_until(lambda: not node.get("/livez", timeout=2))


def test_no_worker_outlives_a_master_that_was_killed(tmp_path):
    with web_node(tmp_path) as node:
        [worker] = node.master.children()
        node.master.kill()
        soon(lambda: has_ended(worker))


@pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="Only Linux can keep a process on a core.")
def test_each_worker_keeps_to_a_core_and_its_successor_to_the_same(tmp_path):
    cores = sorted(os.sched_getaffinity(0))[:2]
    with web_node(tmp_path, then=f"import os; os.sched_setaffinity(0, {cores})", WEB_CONCURRENCY="2") as node:

        def have_one_each(*, without=None):
            workers = node.master.children()
            return without not in workers and sorted(w.cpu_affinity() for w in workers) == [cores[:1], cores[-1:]]

        soon(have_one_each)
        (last := max(node.master.children(), key=lambda worker: worker.cpu_affinity())).kill()
        soon(lambda: have_one_each(without=last))
        assert node.master.cpu_affinity() == cores


def test_a_node_serves_where_a_worker_may_not_choose_its_core(tmp_path):
    sandbox = "import os; os.sched_getaffinity = lambda pid: {4095}"  # There is no such core.
    with web_node(tmp_path, then=sandbox) as node:
        assert node.get("/release").text == "first"
