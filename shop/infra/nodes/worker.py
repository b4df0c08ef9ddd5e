"""The Gunicorn worker of a web node: the threaded one, with a bounded queue that probes go around."""

import errno
import re
import selectors
import socket
import time
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any

from django.conf import settings
from gunicorn.http import wsgi
from gunicorn.workers.gthread import TConn, ThreadWorker

from shop.infra.metrics.pools import watch_pools
from shop.infra.metrics.web import SHED

from .busy import say_busy
from .queueing import RequestQueue
from .responses import WholeResponse

PROBE = re.compile(rb"\w+ /(livez|readyz|metrics)[ ?]")
FAVOURED = re.compile(rb"\w+ /(admin|health|webhooks)/")  # Staff must be able to pause a sale, and money to arrive.
ACCEPTS_AT_A_TIME = 64
FIRST_BYTES_WAIT = 10


class WebWorker(ThreadWorker):  # type: ignore[misc]
    outlives_its_listeners = True

    @classmethod
    def check_config(cls, cfg: Any, log: Any) -> None:
        super().check_config(cfg, log)
        if cfg.is_ssl:
            raise RuntimeError("A web node speaks plain HTTP only. End TLS at NGINX.")

    def run(self) -> None:
        threads, most = self.cfg.threads, self.worker_connections * 4 // 5
        self._queue = RequestQueue[TConn](patience=settings.OVERLOAD_WAIT, least=min(8 * threads, most), most=most)
        self._probes, self._closers = ThreadPoolExecutor(4, "probe"), ThreadPoolExecutor(4, "closer")
        self._in_hand = 0
        wsgi.Response = WholeResponse  # No setting chooses it.
        watch_pools()
        super().run()

    def accept(self, listener: Any) -> None:
        """While the threads are busy, take many: the kernel's queue is one that nothing here can see or shorten."""
        try:
            for _ in range(ACCEPTS_AT_A_TIME):
                before = self.nr_conns
                super().accept(listener)
                if self._in_hand <= self.cfg.threads or not before < self.nr_conns < self.worker_connections:
                    return
        except OSError as error:
            if error.errno != errno.EINVAL:
                raise
            self.alive = False  # The master has stopped listening.

    def enqueue_req(self, conn: TConn) -> None:
        if conn.initialized and self._in_hand < self.cfg.threads:
            self._submit(self.tpool, conn)
        elif (start := _peek(conn)) is None:
            # It waits for its first bytes without a thread.
            conn.timeout = time.monotonic() + FIRST_BYTES_WAIT
            self.pending_conns.append(conn)
            self.poller.register(conn.sock, selectors.EVENT_READ, partial(self.on_pending_socket_readable, conn))
        elif not start:  # Closed by the other side, which is no request to refuse.
            self._submit(self.tpool, conn)
        elif PROBE.match(start):
            self._submit(self._probes, conn)
        elif self._queue.has_room(favoured=bool(FAVOURED.match(start))):
            self._queue.add(self._submit(self.tpool, conn), conn)
        else:
            self._refuse(conn)

    def finish_request(self, conn: TConn, fs: Future) -> None:
        self._in_hand -= 1
        if not fs.cancelled():
            super().finish_request(conn, fs)

    def wait_for_and_dispatch_events(self, timeout: float) -> None:
        if not self.alive:
            for listener in self.sockets:
                listener.close()  # Now, and not when the last request ends, so that the next master can have the port.
        super().wait_for_and_dispatch_events(timeout)
        for conn in self._queue.overdue():
            self._refuse(conn)

    def is_parent_alive(self) -> bool:
        if not super().is_parent_alive():
            self.alive = False  # Or a busy kept-alive connection would keep an orphan going.
        return bool(self.alive)

    def _refuse(self, conn: TConn) -> None:
        SHED.inc()
        has_read_ahead = conn.parser and conn.parser.unreader.buf.getvalue()
        if say_busy(conn.sock, may_keep=self.alive and not has_read_ahead):
            conn.set_timeout()
            self.keepalived_conns.append(conn)
            self.poller.register(conn.sock, selectors.EVENT_READ, partial(self.on_client_socket_readable, conn))
        else:
            # Closing waits for the rest of the request, or the client would get a reset in place of its answer.
            closing = self._closers.submit(conn.close, graceful=True)
            closing.add_done_callback(lambda _: self.method_queue.defer(self._count_closed))

    def _count_closed(self) -> None:
        self.nr_conns -= 1

    def _submit(self, threads: ThreadPoolExecutor, conn: TConn) -> Future:
        self._in_hand += 1
        work = threads.submit(self.handle, conn)
        work.add_done_callback(lambda done: self.method_queue.defer(self.finish_request, conn, done))
        return work


def _peek(conn: TConn) -> bytes | None:
    """How the request begins, or None if a new connection has sent nothing yet."""
    try:
        start: bytes = conn.sock.recv(16, socket.MSG_PEEK | socket.MSG_DONTWAIT)
    except BlockingIOError:
        return b"" if conn.initialized or conn.data_ready else None
    except OSError:  # It has gone, which its thread will find too.
        return b""
    conn.data_ready = True
    return start
