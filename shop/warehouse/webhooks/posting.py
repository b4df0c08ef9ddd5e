"""One call to a receiver: to a checked address, by no proxy, following no redirect, and within a time."""

import socket
import threading
from contextlib import closing, suppress

from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import ConnectTimeoutError, NewConnectionError
from urllib3.util import Url

from .destinations import addresses_of, check_url, host_of

CONNECT_SECONDS, ANSWER_SECONDS = 4.0, 10.0
ADDRESSES_TRIED = 3


def post(destination: str, body: bytes, headers: dict[str, str]) -> int:
    """The answer's status. Its body is never read."""
    url = check_url(destination)
    with closing(_connect(url)) as connection:
        # A socket's timeout starts again with each byte, so a receiver that drips would keep the thread for ever.
        alarm = threading.Timer(ANSWER_SECONDS, _hang_up, [connection.sock, late := threading.Event()])
        connection.timeout = ANSWER_SECONDS
        alarm.start()
        try:
            connection.request(
                "POST", url.request_uri, body, {"Host": str(url.netloc), **headers}, preload_content=False
            )
            with closing(connection.getresponse()) as answer:
                return answer.status
        finally:
            alarm.cancel()
            if late.is_set():
                raise TimeoutError


def _connect(url: Url) -> HTTPConnection:
    *others, last = addresses_of(url)[:ADDRESSES_TRIED]
    for address in others:
        with suppress(ConnectTimeoutError, NewConnectionError):
            return _open(url, address)
    return _open(url, last)


def _open(url: Url, address: str) -> HTTPConnection:
    connection: HTTPConnection
    if url.scheme == "https":
        connection = HTTPSConnection(address, url.port or 443, timeout=CONNECT_SECONDS, server_hostname=host_of(url))
    else:
        connection = HTTPConnection(address, url.port or 80, timeout=CONNECT_SECONDS)
    connection.connect()
    return connection


def _hang_up(line: socket.socket, late: threading.Event) -> None:
    late.set()
    with suppress(OSError):
        line.shutdown(socket.SHUT_RDWR)
