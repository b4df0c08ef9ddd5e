"""25 buyers a second, for 2 s on the way to the gateway and 2 s on the way back, are 100 at once."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.http import HttpResponse

from shop.infra import lanes
from shop.payments import calling


def statuses(rf, monkeypatch, buyers):
    """The gateway answers nobody until every buyer has reached it or been turned away."""
    arrived, answer = threading.Semaphore(0), threading.Event()

    def view(request):
        with calling.gateway_for_a_request():
            arrived.release()
            answer.wait()
        return HttpResponse()

    def turn_away(request):
        arrived.release()
        return HttpResponse(status=503)

    monkeypatch.setattr(lanes, "shed", turn_away)
    worker = lanes.wait_in_lane(view)
    with ThreadPoolExecutor(buyers) as threads:
        try:
            sent = []
            for _ in range(buyers):
                sent.append(threads.submit(worker, rf.post("/", headers={"X-Lane": "gateway"})))
                assert arrived.acquire(timeout=60)
        finally:
            answer.set()
    return Counter(each.result().status_code for each in sent), worker


@pytest.mark.parametrize(("buyers", "answers"), [(100, {200: 100}), (130, {200: 128, 503: 2})])
def test_one_worker_keeps_them_all_waiting_and_no_more_than_its_lane(
    transactional_db, rf, monkeypatch, buyers, answers
):
    found, worker = statuses(rf, monkeypatch, buyers)
    assert found == answers
    assert worker(rf.post("/", headers={"X-Lane": "gateway"})).status_code == 200


def test_control_buyers_who_keep_their_place_while_they_wait_turn_others_away(
    transactional_db, rf, monkeypatch, settings
):
    settings.OVERLOAD_WAIT = 0.01
    monkeypatch.setattr(calling, "step_aside", lambda: None)
    assert statuses(rf, monkeypatch, settings.WEB_THREADS + 2)[0][503] == 2
