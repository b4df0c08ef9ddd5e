"""Gather what the checker compares the history with: the rows, the gateway's records, the inbox and the webhooks."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import requests
from psycopg import IsolationLevel

from deploy.local.ports import HOST
from loadtests.drills.scene import Scene

ROWS = Path(__file__).with_name("rows.sql")


class Receiver(ThreadingHTTPServer):
    """Stands for a warehouse. `events` has each once, by its id."""

    def __init__(self) -> None:
        super().__init__((HOST, 0), _Handler)
        self.events: dict[str, dict[str, Any]] = {}
        self.url = f"http://{HOST}:{self.server_port}/"
        threading.Thread(target=self.serve_forever, daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    server: Receiver

    def do_POST(self) -> None:
        try:
            event = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        except ValueError:  # The worker was killed half-way.
            return
        facts = {"type": event["type"], "order": event["data"]["order"]["id"], "amount": event["data"]["amount"]}
        self.server.events[self.headers["webhook-id"]] = facts
        self.send_response(204)
        self.end_headers()

    def log_message(self, *args: Any) -> None:
        pass


class Inbox:
    def __init__(self, scene: Scene) -> None:
        self.url = scene.url("/api/v1/messages", of="mail")
        self.mails: list[dict[str, str]] = []

    def collect(self) -> None:
        """Often, since the mail server keeps only the newest 500."""
        if found := requests.get(self.url, params={"limit": 500}, timeout=30).json()["messages"]:
            self.mails += [{"to": each["To"][0]["Address"], "subject": each["Subject"]} for each in found]
            requests.delete(self.url, json={"IDs": [each["ID"] for each in found]}, timeout=30)


def read_rows(scene: Scene) -> dict[str, Any]:
    with scene.connect() as database:
        database.isolation_level = IsolationLevel.REPEATABLE_READ
        [(rows,)] = database.execute(ROWS.read_bytes())
        return dict(rows)
