"""Run a program, expect something, wait for something. Each fails with one message."""

import shlex
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from deploy.local.errors import DevError


def run(*command: str | Path, environment: dict[str, str] | None = None) -> str:
    result = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if result.returncode:
        raise DevError(f"{shlex.join(map(str, command))} failed:\n{(result.stdout + result.stderr)[-3000:]}")
    return result.stdout.strip()


def expect(promise: str, kept: object, found: object = "") -> None:
    if not kept:
        raise DevError(f"not true: {promise}. {found}")
    print(f"  ok  {promise}", flush=True)


def eventually(condition: Callable[[], object], seconds: float = 120) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.5)
    return True
