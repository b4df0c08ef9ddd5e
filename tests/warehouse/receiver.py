"""A warehouse's server on this machine, which keeps what it is sent."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from deploy.local.ports import HOST


class Receiver(ThreadingHTTPServer):
    def __init__(self):
        super().__init__((HOST, 0), _Handler)
        self.url, self.calls, self.connections = f"http://{HOST}:{self.server_port}/orders", [], 0
        self.status, self.drips, self.closing = 200, False, threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def verify_request(self, request, client_address):
        self.connections += 1
        return True

    def bodies(self):
        return [json.loads(body) for _, body in self.calls]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.calls.append((dict(self.headers), self.rfile.read(int(self.headers["Content-Length"]))))
        with suppress(OSError):
            self.send_response(self.server.status)
            self.send_header("Location", self.server.url)
            while self.server.drips and not self.server.closing.wait(0.05):
                self.flush_headers()
                self.wfile.write(b"x")
            self.end_headers()

    def log_message(self, *args):
        pass
