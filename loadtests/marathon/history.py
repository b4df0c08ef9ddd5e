"""Make requests as a patient client would, and write down what each was told."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import requests

from loadtests.drills.witness import LONGEST_SECONDS, DrillOver

type Told = dict[str, Any]


@dataclass
class History:
    told: list[Told] = field(default_factory=list)
    over: threading.Event = field(default_factory=threading.Event)
    has_server_error: bool = False

    def note(self, sent: float, **facts: Any) -> Told:
        """It took effect, if at all, between `sent` and `heard`."""
        self.told.append(entry := {**facts, "sent": sent, "heard": time.time()})
        return entry

    def ask(self, client: requests.Session, about: Told, method: str, url: str, **options: Any) -> Told:
        """Repeat the same request until the answer is a yes or a no. `failures` has the statuses before that."""
        sent, failures = time.time(), list[int]()
        while True:
            response = None
            with suppress(requests.RequestException):
                response = client.request(method, url, timeout=LONGEST_SECONDS, allow_redirects=False, **options)
            if response is not None and response.status_code < 500 and response.status_code != 429:
                is_json = "json" in response.headers.get("Content-Type", "")
                answer = response.json() if is_json else {"location": response.headers.get("Location", "")}
                facts = {"asked": options.get("json"), "status": response.status_code, "answer": answer}
                return self.note(sent, **about, **facts, failures=failures)
            failures.append(0 if response is None else response.status_code)
            self.has_server_error |= failures[-1] == 500
            self.pause(1 if response is None else float(response.headers.get("Retry-After", 1)))

    def pause(self, seconds: float) -> None:
        if self.over.wait(max(seconds, 0)):
            raise DrillOver
