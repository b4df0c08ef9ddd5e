"""The Gunicorn worker of a live node: uvicorn's, set up for many idle sockets."""

import asyncio
import logging
import os
import signal
import socket

from django.conf import settings
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from uvicorn_worker import UvicornWorker

from shop.infra.open_files import SPARE_FILES, allow_open_files

SLOW_READER_SECONDS = 5
SEND_BUFFER = 32 * 1024  # Left alone, the kernel would keep megabytes for a reader that has stopped.


class DropsSlowReaders(WebSocketsSansIOProtocol):
    """ASGI can only close politely, which waits for a reader that may never read again."""

    _drop: asyncio.TimerHandle

    def pause_writing(self) -> None:
        super().pause_writing()
        self._drop = self.loop.call_later(SLOW_READER_SECONDS, self.transport.abort)

    def resume_writing(self) -> None:
        super().resume_writing()
        self._drop.cancel()


class LiveWorker(UvicornWorker):  # type: ignore[misc]
    CONFIG_KWARGS = {
        "ws": DropsSlowReaders,
        "ws_max_size": 1024,
        "ws_per_message_deflate": False,  # It would compress each message once for each socket, and double its memory.
        "ws_ping_interval": 20,  # Proxies close a connection that is silent for a minute.
        "ws_ping_timeout": 20,
        "lifespan": "on",
        "server_header": False,
        "timeout_notify": 0,  # Then `callback_notify` is called every second.
        "timeout_graceful_shutdown": 5,
    }

    def run(self) -> None:
        logging.getLogger("uvicorn.error").setLevel(logging.WARNING)  # It would log each socket three times.
        for listener in self.sockets:
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER)
        wanted = settings.LIVE_MAX_SOCKETS + SPARE_FILES
        if (files := allow_open_files(wanted)) < wanted:
            self.log.warning("LIVE_MAX_SOCKETS needs %d open files, but the limit is %d.", wanted, files)
        super().run()

    async def callback_notify(self) -> None:
        """Unlike Gunicorn's own workers, uvicorn's would outlive a master that was killed."""
        self.notify()
        if os.getppid() != self.ppid:
            signal.raise_signal(signal.SIGTERM)
