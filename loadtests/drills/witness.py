"""Make requests as a patient shopper would, and keep every answer."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import requests

NO_ANSWER = 0
LONGEST_SECONDS = 60  # Longer than NGINX waits.


class DrillOver(Exception):
    pass


@dataclass(frozen=True)
class Answer:
    step: str
    status: int
    code: str  # Of a problem document.
    says_when_to_retry: bool
    asked_at: float
    answered_at: float

    @property
    def failed(self) -> bool:
        return self.status == NO_ANSWER or self.status >= 500

    @property
    def seconds(self) -> float:
        return self.answered_at - self.asked_at

    def __str__(self) -> str:
        if self.status == NO_ANSWER:
            return "no answer"
        return "ok" if self.status < 400 else f"{self.status} {self.code}".strip()


@dataclass
class Witness:
    answers: list[Answer] = field(default_factory=list)
    over: threading.Event = field(default_factory=threading.Event)

    def ask(self, client: requests.Session, step: str, method: str, url: str, **options: Any) -> requests.Response:
        """Repeat the same request until the answer is a yes or a no."""
        while True:
            asked_at, response = time.monotonic(), requests.Response()
            response.status_code = NO_ANSWER
            with suppress(requests.RequestException):
                response = client.request(method, url, timeout=LONGEST_SECONDS, allow_redirects=False, **options)
            retry_after = response.headers.get("Retry-After")
            answer = Answer(step, response.status_code, code(response), bool(retry_after), asked_at, time.monotonic())
            self.answers.append(answer)
            if not answer.failed and answer.status != 429:
                return response
            self.pause(float(retry_after or 1))

    def pause(self, seconds: float) -> None:
        if self.over.wait(seconds):
            raise DrillOver


def code(response: requests.Response) -> str:
    return response.json()["code"] if "problem+json" in response.headers.get("Content-Type", "") else ""
