"""A process for the supervisor to keep running, and ways to tell that it is ready."""

import http.client
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from .places import ROOT
from .ports import HOST


@dataclass
class Program:
    name: str
    command: list[str | Path]
    port: int | None = None
    ready: Callable[[], bool] = lambda: True
    directory: Path = ROOT
    environment: dict[str, str] = field(default_factory=dict)
    stop_signal: str = "TERM"
    stop_seconds: int = 35
    # Programs that must be ready before this one starts, if they are being started with it.
    after: tuple[str, ...] = ()
    # Writes the files that the command reads. Called before each start.
    set_up: Callable[[], None] = lambda: None


def answers_http(port: int, path: str) -> Callable[[], bool]:
    def ready() -> bool:
        connection = http.client.HTTPConnection(HOST, port, timeout=2)
        try:
            connection.request("GET", path)
            return connection.getresponse().status == 200
        except (OSError, http.client.HTTPException):
            return False
        finally:
            connection.close()

    return ready
