"""A loopback server in the shop's place, which keeps the webhooks that it gets."""

import queue
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Inbox(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/webhooks"
        self.status = 200
        self.accepted = queue.Queue()
        self.refused = queue.Queue()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def next_event(self, gateway, charge):
        """The next accepted event about this charge, as the gateway reads it."""
        while True:
            body, headers = self.accepted.get(timeout=60)
            if str(charge.payment_id).encode() in body and (event := gateway.read_webhook(body, headers)):
                return event


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        status = self.server.status
        webhook = self.rfile.read(int(self.headers["Content-Length"])), dict(self.headers)
        (self.server.accepted if status == 200 else self.server.refused).put(webhook)
        self.send_response(status)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *args):
        pass
