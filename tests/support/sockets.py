"""A WebSocket client for tests."""

import json
import time

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

PATIENCE = 30


def open_socket(url, **options):
    """Takes an http:// address."""
    return connect(url.replace("http", "ws", 1), proxy=None, open_timeout=PATIENCE, **options)


def message(socket):
    return json.loads(socket.recv(PATIENCE))


def messages_until(socket, condition):
    heard, deadline = [message(socket)], time.monotonic() + PATIENCE
    while not condition(heard[-1]):
        assert time.monotonic() < deadline, heard[-1]
        heard.append(message(socket))
    return heard


def handshake_status(url, **options):
    try:
        with open_socket(url, **options):
            return 101
    except InvalidStatus as refusal:
        return refusal.response.status_code


def close_code(socket):
    """The code in the server's close frame, or None if the connection ended without one."""
    with pytest.raises(ConnectionClosed) as closed:
        messages_until(socket, lambda _: False)
    return closed.value.rcvd and closed.value.rcvd.code
