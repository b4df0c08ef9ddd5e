import json
import select
import socket
import time
from collections import Counter, deque
from concurrent.futures import Future
from http.client import HTTPResponse

import pytest

from shop.infra.nodes.busy import say_busy
from shop.infra.nodes.queueing import RequestQueue
from shop.infra.problems import problem
from shop.infra.refusals import Busy

from .web_nodes import THREADS

RATE = 100  # What the simulated worker serves in a second.
ORDER = b"POST /api/v1/sales/drop/orders HTTP/1.1\r\nHost: shop\r\nContent-Length: 2\r\n\r\n{}"


def simulate(arrivals, seconds, patience=3):
    """`arrivals` says how many come in a tick. Returns the waits of those served, and the ticks of refusals."""
    tick, line, waits, refused = 0, deque(), [], []
    queue = RequestQueue(patience=patience, least=32, most=800, clock=lambda: 100 + tick / RATE)
    for tick in range(seconds * RATE):
        for _ in range(arrivals(tick)):
            if queue.has_room():
                queue.add(work := Future(), tick)
                line.append((work, tick))
            else:
                refused.append(tick)
        assert list(queue.overdue()) == []
        if line:
            work, came = line.popleft()
            work.set_result(None)
            waits.append((tick - came) / RATE)
    return waits, refused


def test_a_burst_is_served_whole():
    waits, refused = simulate(lambda tick: 6 if tick < RATE else 0, seconds=7)
    assert (len(waits), refused) == (600, [])


def test_offered_double_a_worker_stays_busy_and_its_queue_gets_short():
    waits, refused = simulate(lambda tick: 2, seconds=30)
    assert len(waits) == 30 * RATE
    assert max(waits[-10 * RATE :]) < 0.6
    assert len(refused) > 29 * RATE


def test_however_patient_it_is_a_queue_has_a_longest_length():
    waits, refused = simulate(lambda tick: 1000 * (tick == 0), seconds=10, patience=1000)
    assert (len(waits), len(refused)) == (800, 200)


def test_after_an_overload_a_burst_is_welcome_again():
    _, refused = simulate(lambda tick: 2 if tick < 20 * RATE else 400 * (tick == 25 * RATE), seconds=30)
    assert 0 < max(refused) < 20 * RATE


def answer(client, method="GET"):
    response = HTTPResponse(client, method=method)
    response.begin()
    return response, response.read()


@pytest.mark.parametrize(
    ("request_bytes", "kept"),
    [
        (ORDER, True),
        (b"GET / HTTP/1.1\r\nHost: shop\r\nConnection: Keep-Alive\r\n\r\n", True),
        (b"HEAD / HTTP/1.1\r\nHost: shop\r\n\r\n", True),
        (ORDER[:-1], False),
        (ORDER + ORDER, False),
        (ORDER[:40], False),
        (ORDER.replace(b"Host", b"Content-Length: 2\r\nHost"), False),
        (ORDER.replace(b"Host", b"Transfer-Encoding: chunked\r\nHost"), False),
        (ORDER.replace(b"Host", b"Connection: close\r\nHost"), False),
        (ORDER.replace(b"1.1", b"1.0"), False),
        (b"\xff\x00", False),
    ],
)
def test_a_refused_connection_is_kept_only_if_exactly_one_request_was_read(request_bytes, kept):
    client, server = socket.socketpair()
    with client, server:
        client.sendall(request_bytes)
        assert say_busy(server, may_keep=True) == kept
        response, _ = answer(client, request_bytes[:4].decode("latin-1"))
        assert (response.status, response.getheader("Retry-After"), response.will_close) == (503, "1", not kept)
        assert select.select([client], [], [], 0)[0] == []


@pytest.mark.django_db
def test_a_stuck_node_refuses_newcomers_then_those_who_waited_and_recovers(node):
    page = b"GET /release HTTP/1.1\r\nHost: shop\r\n\r\n"
    with node.holding():
        waiting = [node.send(page) for _ in range(8 * THREADS)]
        node.get("/livez")  # They have all been queued by now.
        time.sleep(0.6)  # Its OVERLOAD_WAIT.
        response, body = answer(buyer := node.send(ORDER))
        assert (response.status, json.loads(body)) == (503, json.loads(problem(Busy()).content))
        assert node.get("/livez").status_code == 200
        assert Counter(answer(client)[0].status for client in waiting) == {503: 8 * THREADS}

    for client in (buyer, *waiting):  # Each on the connection that was refused.
        with client:
            client.sendall(page)
            assert answer(client)[0].status == 200
