"""Those who only watch a drill: a reader of pages, an open socket, and an orchestrator's liveness probe."""

import json
from contextlib import suppress
from dataclasses import dataclass, field

import requests
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from deploy.local.application import WEB_NODES

from .scene import Scene

LIVENESS_SECONDS = 40


@dataclass
class Onlookers:
    scene: Scene
    sold_on_socket: int = 0  # By its latest message.
    seemed_dead: set[str] = field(default_factory=set)

    def read_pages(self) -> None:
        client, slug = requests.Session(), self.scene.sale.sale
        while True:
            for path in ("/sales/midnight/", f"/api/v1/sales/{slug}", "/accounts/login/"):
                self.scene.witness.ask(client, "page", "GET", self.scene.url(path))
                self.scene.witness.pause(0.1)

    def listen(self) -> None:
        url = self.scene.url(f"/ws/sales/{self.scene.sale.sale}").replace("http", "ws", 1)
        while True:
            with suppress(OSError, WebSocketException), connect(url, proxy=None, close_timeout=1) as socket:
                while not self.scene.witness.over.is_set():
                    with suppress(TimeoutError):
                        self.sold_on_socket = sum(offer["sold"] for offer in json.loads(socket.recv(0.5))["offers"])
            self.scene.witness.pause(0.5)

    def probe(self) -> None:
        while True:
            for node in WEB_NODES:
                try:
                    requests.get(self.scene.url("/livez", of=node), timeout=LIVENESS_SECONDS).raise_for_status()
                except requests.RequestException:
                    self.seemed_dead.add(node)
            self.scene.witness.pause(1)
