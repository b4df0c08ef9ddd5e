import psutil
import pytest
import requests

from deploy.local.ports import HOST, free_port
from shop.infra.fanout import announce
from shop.infra.redis.clients import client_for
from tests.support.patience import soon
from tests.support.sockets import close_code, handshake_status, message, open_socket

from .nodes import NEVER_POLLS, Board, running_node


def test_a_full_node_refuses_until_a_socket_leaves():
    board = Board()
    with running_node(LIVE_MAX_SOCKETS="2") as node, open_socket(node.url(board.path)):
        with open_socket(node.url(board.path)):
            assert handshake_status(node.url(board.path)) == 503
        soon(lambda: handshake_status(node.url(board.path)) == 101)


@pytest.mark.parametrize("ending", ["terminate", "kill"])
def test_sockets_get_a_close_frame_and_no_worker_outlives_its_master(ending):
    with running_node() as node, open_socket(node.url(Board().path)) as follower:
        worker = node.worker
        getattr(node.master, ending)()
        assert close_code(follower) == 1012
        soon(lambda: has_ended(worker))


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_only_an_announcement_wakes_a_node_that_never_polls():
    board = Board()
    with running_node(**NEVER_POLLS) as node, open_socket(node.url(board.path)) as follower:
        soon(board.subscriptions)
        message(follower)
        board.write(2, "second")
        with pytest.raises(TimeoutError):
            follower.recv(1)
        announce(board.topic)
        assert message(follower)["version"] == 2


def test_a_lost_subscription_comes_back_through_sentinel_with_tls_and_passwords(secured):
    url = secured.url("sentinel")
    board = Board(client_for(url))
    with running_node(REDIS_STATE_URL=url, **NEVER_POLLS) as node, open_socket(node.url(board.path)) as follower:
        message(follower)
        soon(board.subscriptions)
        board.redis.client_kill_filter(_type="pubsub")
        soon(board.subscriptions)
        board.post(2, "second")
        assert message(follower)["version"] == 2


def test_with_its_servers_away_a_node_is_alive_but_refuses():
    nowhere = f"{HOST}:{free_port()}"
    with running_node(DATABASE_URL=f"postgres://{nowhere}/shop", REDIS_STATE_URL=f"redis://{nowhere}/0") as node:
        assert [requests.get(node.url(path)).status_code for path in ("/livez", "/readyz")] == [200, 503]
        assert handshake_status(node.url("/boards/any")) == 503
