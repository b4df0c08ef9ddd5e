import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from django.http import HttpResponse

from config.env import ROOT
from shop.infra.lanes import Lane, wait_in_lane
from tests.support.patience import soon

NGINX = ROOT / "deploy" / "nginx"


def lengths(file):
    found = re.findall(r"upstream (\w+) +{ server .*?max_conns=(\d+)", (NGINX / file).read_text())
    return {name: int(length) for name, length in found}


def test_a_lane_serves_in_order_and_loses_no_place_to_those_who_gave_up():
    lane, served = Lane("any", 1, 9), []
    assert lane.enter(0)
    assert not lane.enter(0.01)

    def take(number):
        assert lane.enter(60)
        served.append(number)
        lane.leave()

    with ThreadPoolExecutor(8) as threads:
        for number in range(8):
            threads.submit(take, number)
            soon(lambda number=number: len(lane._waiting) == number + 1)
        lane.leave()
        take("newcomer")
    assert served == [*range(8), "newcomer"]
    assert [lane.enter(0), lane.enter(0)] == [True, False]


@pytest.mark.parametrize(
    ("is_patient", "has_failed", "is_served"),
    [(True, False, True), (True, True, False), (False, False, False)],
    ids=["a moving lane", "an outage", "a program"],
)
def test_a_patient_request_outstays_its_time_only_in_a_lane_that_is_serving(is_patient, has_failed, is_served):
    lane, timeout = Lane("any", 1, 9), 2
    lane.enter(0)
    with ThreadPoolExecutor() as threads:
        threads.submit(lane.enter, 60)
        soon(lambda: len(lane._waiting) == 1)
        second = threads.submit(lane.enter, timeout, is_patient=is_patient)
        while len(lane._waiting) < 2 and not second.done():
            time.sleep(0.001)
        time.sleep(0.1)
        lane.leave(has_failed=has_failed)
        wait([second], 1.2 * timeout if is_served else 60)
        lane.leave()
        assert second.result() is is_served


def test_a_lane_with_no_room_to_wait_refuses_at_once():
    lane = Lane("any", 1, 0)
    assert [lane.enter(3600), lane.enter(3600)] == [True, False]


@pytest.mark.parametrize(("method", "said"), [("get", "Try again in a moment"), ("post", "was not carried out")])
def test_a_full_lane_sheds_its_own_kind_and_no_other(settings, rf, method, said):
    settings.OVERLOAD_WAIT, inside, done = 0.01, threading.Event(), threading.Event()

    def view(request):
        inside.set()
        return HttpResponse(done.wait(60) if request.path == "/slow" else "")

    def ask(path, lane):
        return middleware(getattr(rf, method)(path, headers={"X-Lane": lane}))

    middleware = wait_in_lane(view)
    with ThreadPoolExecutor() as threads:
        threads.submit(ask, "/slow", "password")
        inside.wait(60)
        page, api, other = ask("/", "password"), ask("/api/v1/", "password"), ask("/", "order")
        done.set()
    assert [each.status_code for each in (page, api, other, ask("/", "password"))] == [503, 503, 200, 200]
    assert said in page.text
    assert '"busy"' in api.text
    assert int(page["Retry-After"]) in range(1, 5)


def test_every_way_to_run_has_the_same_lanes_and_a_worker_has_threads_for_them_all(settings):
    compose = lengths("compose-nodes.conf")
    assert compose == lengths("vm.conf") == lengths("kubernetes.conf")
    assert compose.keys() == {"order", "join", "page", "gateway", "password", "staff_password"}
    assert all(settings.LANES[name][1] == length for name, length in compose.items())
    assert sum(map(sum, settings.LANES.values())) < int(
        re.search(r"(?m)^threads = (\d+)", (ROOT / "config/gunicorn.py").read_text())[1]
    )
