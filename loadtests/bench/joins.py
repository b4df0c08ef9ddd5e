"""Joins a second, and a signed-in shopper's queue page a second, here and in another checkout beside it."""

import argparse
import contextlib
import json
import os
import subprocess
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from statistics import median

from deploy.local.errors import DevError
from deploy.local.places import COMMAND, ROOT, VENV

from . import client
from .buyers import after, in_turn

AT_ONCE, WARM_UP = 32, 200
PAGE_SECONDS = 4
CSRF = "c" * 32
ROW = "{:<22}{:>14}{:>14}{:>9}{:>7}"

# Run by each checkout's own Python, so it uses only what 0.1.0 has too.
SERVE = """
import json, sys
from deploy.local import application, lifecycle
from loadtests.management import Management
with lifecycle.temporary_stack({"WEB_CONCURRENCY": "2"}) as stack:
    for buyers in sys.stdin:
        sale = Management(application.environment(stack)).demo_sale(
            stock=100, buyers=int(buyers), queue_rate=20, starts_in=3600
        )
        print("\\n" + json.dumps([stack.port("nginx"), sale.sale, sale.tokens]), flush=True)
"""


@dataclass
class Shop:
    process: subprocess.Popen[str]
    has_tickets: bool  # Before those, the page's form joined.

    def measure(self, joins: int) -> list[float]:
        """On a new sale: joins by the API and by the page, and then the page of those who have joined."""
        assert self.process.stdout
        print(2 * joins, file=self.process.stdin, flush=True)
        if not (answer := next((line for line in self.process.stdout if line.startswith("[")), "")):
            raise DevError("a shop did not start")
        port, slug, tokens = json.loads(answer)
        page = f"/sales/{slug}/queue/"
        join_path, joined = (f"{page}ticket/", 200) if self.has_tickets else (page, 302)
        return [
            _rate(port, lambda token: client.post(f"/api/v1/sales/{slug}/queue", {}, token), tokens[:joins], 200),
            _rate(port, lambda token: _from_browser("POST", join_path, token), tokens[joins:], joined),
            _rate(port, lambda token: _from_browser("GET", page, token), cycle(tokens), 200, seconds=PAGE_SECONDS),
        ]


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog=f"{COMMAND} bench joins", description=__doc__)
    parser.add_argument("--beside", type=Path, help=f"a checkout of another release, where {COMMAND} has been run")
    parser.add_argument("--joins", type=int, default=2000, help="of each kind, in a round (%(default)s)")
    parser.add_argument("--rounds", type=int, default=3, help="(%(default)s)")
    options = parser.parse_args(arguments)
    if min(options.joins, options.rounds) < 1:
        parser.error("--joins and --rounds must be 1 or more")
    checkouts = [ROOT, *([options.beside.resolve()] if options.beside else [])]
    if options.beside and not _python(checkouts[1]).exists():
        parser.error(f"--beside: there is no {_python(checkouts[1])}. Run `{COMMAND} lint` there, which installs it")

    with contextlib.ExitStack() as running:
        shops = [running.enter_context(_shop(checkout)) for checkout in checkouts]
        for shop in shops:
            shop.measure(min(WARM_UP, options.joins))
        # In turns, so that both feel the same drift.
        rounds = [[shop.measure(options.joins) for shop in shops] for _ in range(options.rounds)]

    aims, is_short = {"joins by the API": 1.5, "joins by the page": 1.5, "the queue's page": 10}, False
    print("\n" + ROW.format("a second", "here", "beside", "ratio", "aim"))
    for at, (name, aim) in enumerate(aims.items()):
        here, *beside = (median(rates[at] for rates in runs) for runs in zip(*rounds, strict=True))
        compared = (f"{beside[0]:.0f}", f"{here / beside[0]:.2f}", aim) if beside else ("", "", "")
        print(ROW.format(name, f"{here:.0f}", *compared))
        is_short |= bool(beside) and here < aim * beside[0]
    return int(is_short)


def _python(checkout: Path) -> Path:
    return (VENV if checkout == ROOT else checkout / ".local" / "venv") / "bin" / "python"


@contextlib.contextmanager
def _shop(checkout: Path) -> Iterator[Shop]:
    """It stops when its input ends."""
    environment = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ} | {"ENV_FILE": os.devnull}
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [_python(checkout), "-c", SERVE], cwd=checkout, env=environment, stdin=pipe, stdout=pipe, text=True
    ) as process:
        try:
            yield Shop(process, has_tickets="queue/ticket/" in (checkout / "shop/storefront/urls.py").read_text())
        finally:
            process.communicate()


def _from_browser(method: str, path: str, token: str) -> bytes:
    own = f"Cookie: sessionid={token}; csrftoken={CSRF}\r\nX-CSRFToken: {CSRF}\r\nSec-Fetch-Site: same-origin\r\n"
    return f"{method} {path} {client.HEADERS}{own}Content-Length: 0\r\n\r\n".encode()


def _rate(
    port: int, request: Callable[[str], bytes], tokens: Iterable[str], expected: int, *, seconds: float = 600
) -> float:
    run = in_turn(port, map(request, tokens), at_once=AT_ONCE, until=after(seconds))
    if run.answers.keys() != {expected}:
        raise DevError(f"{request('').split(b' HTTP')[0].decode()} answered, by status: {dict(run.answers)}")
    return run.per_second
