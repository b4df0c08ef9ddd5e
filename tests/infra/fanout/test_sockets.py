import socket
import time
from contextlib import ExitStack

import pytest
import requests

from deploy.local.ports import HOST
from shop.infra.fanout.feed import REST_SECONDS
from shop.infra.fanout.follower import TOPIC_GONE
from tests.support.patience import soon, wait_until
from tests.support.sockets import close_code, handshake_status, message, messages_until, open_socket

from .nodes import Board


@pytest.fixture
def board():
    return Board()


@pytest.fixture
def follower(node, board):
    with open_socket(node.url(board.path)) as follower:
        assert message(follower) == {"text": "first", "version": 1}
        yield follower


def test_a_change_that_nobody_announces_still_arrives(board, follower):
    board.write(2, "quiet")
    assert message(follower) == {"text": "quiet", "version": 2}


def test_an_older_version_is_never_sent(board, follower):
    board.post(5, "new")
    assert message(follower)["version"] == 5
    board.post(4, "old")
    soon(lambda: board.count("renewals"))
    board.post(6, "newest")
    assert message(follower)["text"] == "newest"


def test_nothing_is_sent_while_nothing_changes(board, follower):
    board.post(2, "first")
    reads = board.count("reads")
    soon(lambda: board.count("reads") > reads + 1)
    board.post(3, "second")
    assert message(follower)["version"] == 3


def test_a_burst_is_merged_and_read_once_for_all_sockets(node, board):
    with ExitStack() as stack:
        began = time.monotonic()
        followers = [stack.enter_context(open_socket(node.url(board.path))) for _ in range(30)]
        for version in range(2, 501):
            board.post(version, str(version))
        heard = [messages_until(each, lambda latest: latest["version"] == 500) for each in followers]
        assert max(map(len, heard)) <= board.count("reads") <= 2 + (time.monotonic() - began) / REST_SECONDS
        assert board.subscriptions() == 1


def test_sockets_outlast_a_source_that_fails(node, board, follower):
    board.redis.set(board.topic, "not JSON")
    reads = board.count("reads")
    soon(lambda: board.count("reads") > reads + 1)
    board.post(2, "back")
    assert message(follower)["text"] == "back"


def test_a_reader_that_stops_is_dropped_and_holds_up_nobody(node, board, follower):
    def is_connected():
        return any(each.raddr and each.raddr.port == port for each in node.worker.net_connections())

    with socket.socket() as raw:
        raw.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        raw.connect((HOST, node.port))
        port = raw.getsockname()[1]
        with open_socket(node.url(board.path), sock=raw, max_queue=1, close_timeout=0):
            assert is_connected()
            for version in range(2, 10):
                board.post(version, str(version) * 200_000)
                assert message(follower)["version"] == version
            wait_until(lambda: not is_connected(), seconds=18)  # Sooner than a ping could have found it out.
    board.post(10, "still here")
    assert message(follower)["version"] == 10


def test_a_small_message_is_ignored_and_a_large_one_ends_the_socket(board, follower):
    follower.send("hello")
    board.post(2, "second")
    assert message(follower)["version"] == 2
    follower.send("x" * 2000)
    assert close_code(follower) == 1009


def test_messages_are_not_compressed(follower):
    assert "Sec-WebSocket-Extensions" in follower.request.headers
    assert "Sec-WebSocket-Extensions" not in follower.response.headers


@pytest.mark.parametrize(
    ("origin", "status"),
    [
        (None, 101),
        ("http://localhost:8000", 101),
        ("https://other.example", 403),
        ("http://localhost.other.example", 403),
        ("null", 403),
        ("http://[", 403),
    ],
)
def test_only_the_shops_own_pages_may_connect(node, board, origin, status):
    assert handshake_status(node.url(board.path), origin=origin) == status


def test_an_unknown_topic_is_refused_and_one_that_goes_is_closed(node, board, follower):
    assert [handshake_status(node.url(path)) for path in ("/boards/unknown", "/elsewhere")] == [404, 404]
    board.redis.delete(board.topic)
    assert close_code(follower) == TOPIC_GONE


def test_a_node_serves_probes_and_no_pages(node, board):
    paths = ("/livez", "/", "/admin/", board.path)
    assert [requests.get(node.url(path)).status_code for path in paths] == [200, 404, 404, 404]
    assert "Migrations" in requests.get(node.url("/readyz")).text  # This node's database is there, and empty.
