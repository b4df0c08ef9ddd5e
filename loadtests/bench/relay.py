"""Put PostgreSQL and Redis a millisecond away, as they are from another machine."""

import contextlib
import multiprocessing
import socket
import threading
import time
from collections.abc import Iterator

from deploy.local import servers
from deploy.local.ports import HOST
from deploy.local.stack import Stack

DELAY_SECONDS = 0.001


@contextlib.contextmanager
def far_servers(stack: Stack) -> Iterator[dict[str, str]]:
    """Yields the settings that lead to them through a relay."""
    urls = {name: url for name, url in servers.addresses(stack).items() if name.startswith(("DATABASE", "REDIS"))}
    with contextlib.ExitStack() as relays:
        for near in (stack.port("postgres"), stack.port("redis")):
            listener = relays.enter_context(socket.create_server((HOST, 0), backlog=512))
            relay = multiprocessing.get_context("spawn").Process(target=_relay, args=(listener, near), daemon=True)
            relay.start()
            relays.callback(relay.kill)
            urls = {name: url.replace(f":{near}/", f":{listener.getsockname()[1]}/") for name, url in urls.items()}
        yield urls


def _relay(listener: socket.socket, port: int) -> None:
    while True:
        client, server = listener.accept()[0], socket.create_connection((HOST, port))
        for source, target, delay in ((client, server, DELAY_SECONDS), (server, client, 0)):
            target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            threading.Thread(target=_pass_on, args=(source, target, delay), daemon=True).start()


def _pass_on(source: socket.socket, target: socket.socket, delay: float) -> None:
    with contextlib.suppress(OSError):
        while data := source.recv(65536):
            if delay:
                time.sleep(delay)
            target.sendall(data)
        target.shutdown(socket.SHUT_WR)
