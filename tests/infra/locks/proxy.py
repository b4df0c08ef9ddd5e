"""A network between this process and a real Redis, which a test can break."""

import contextlib
import socket
import threading

from deploy.local.ports import HOST


class Proxy:
    def __init__(self, port):
        self._port = port
        self._listener = socket.create_server((HOST, 0))
        self._sockets = []
        self.url = f"redis://{HOST}:{self._listener.getsockname()[1]}/0"
        self.requests = []
        # Each is given the latest request on a connection.
        self.cuts = self.loses_reply = lambda request: False
        threading.Thread(target=self._accept, daemon=True).start()

    def heal(self):
        self.cuts = self.loses_reply = lambda request: False

    def close(self):
        _close(self._listener, *self._sockets)

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                client, server = self._listener.accept()[0], socket.create_connection((HOST, self._port))
                self._sockets += [client, server]
                latest = [b""]
                for pump in (self._pass_requests, self._pass_replies):
                    threading.Thread(target=pump, args=(client, server, latest), daemon=True).start()

    def _pass_requests(self, client, server, latest):
        with contextlib.suppress(OSError):
            while (request := client.recv(65536)) and not self.cuts(request):
                latest[0] = request
                self.requests.append(request)
                server.sendall(request)
        _close(client, server)

    def _pass_replies(self, client, server, latest):
        with contextlib.suppress(OSError):
            while reply := server.recv(65536):
                if not self.loses_reply(latest[0]):
                    client.sendall(reply)
        _close(client, server)


def _close(*sockets):
    for each in sockets:
        with contextlib.suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)
        each.close()
