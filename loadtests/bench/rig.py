"""A shop to measure. Its commands run in this process, which saves starting Django for each."""

import contextlib
import io
import json
import os
import uuid
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path

import django
from django.core.management import CommandError, call_command
from django.db import connection

from deploy.local import application, lifecycle
from deploy.local.stack import Stack
from loadtests.management import DemoSale
from loadtests.processes import family, restart

from .buyers import Rush, after, rush

PLENTY = 1_000_000


@dataclass
class Rig:
    stack: Stack
    buyers: Iterator[str] = field(default_factory=lambda: iter(()))  # Their tokens, round and round.
    problems: list[str] = field(default_factory=list)

    @property
    def port(self) -> int:
        return self.stack.port("nginx")

    def sale(self, *, offers: int = 1, stock: int = PLENTY, buyers: int = 0) -> DemoSale:
        """The limit is checked as ever, but high enough for a buyer to come round again."""
        options = {"slug": f"bench-{uuid.uuid4().hex[:8]}", "offers": offers, "stock": stock, "buyers": buyers}
        flags = [f"--{name}={value}" for name, value in options.items()]
        call_command("demo_sale", *flags, "--limit=1000", "--hold=7200", stdout=(output := io.StringIO()))
        return DemoSale(**json.loads(output.getvalue()))

    def rush(self, sale: DemoSale, *, seconds: float, at_once: int = 32) -> Rush:
        return rush(self.port, sale, self.buyers, at_once=at_once, until=after(seconds))

    def run_web_nodes(self, **settings: str) -> None:
        """Anew, with these settings in place of the stack's own."""
        restart(self.stack, *application.WEB_NODES, **settings)

    def cpu_seconds(self, *names: str) -> float:
        return sum(sum(process.cpu_times()[:4]) for process in family(self.stack, *names))

    def audit(self, sale: DemoSale, runs: Sequence[Rush]) -> bool:
        """What is wrong goes into `problems`."""
        told = Path(self.stack.data, "told.txt")
        told.write_text("\n".join(order for run in runs for order in run.orders))
        try:
            call_command("audit", f"--sale={sale.sale}", f"--told={told}", stdout=(output := io.StringIO()))
        except CommandError:
            self.problems.append(output.getvalue()[:2000])
            return False
        return True


@contextlib.contextmanager
def temporary_rig(*, workers: int = 2, buyers: int = 20_000) -> Iterator[Rig]:
    """One for each process, since Django reads its settings once."""
    with lifecycle.temporary_stack({"WEB_CONCURRENCY": str(workers)}) as stack:
        os.environ.update(application.environment(stack), LOG_LEVEL="ERROR")
        django.setup()
        rig = Rig(stack)
        rig.buyers = cycle(rig.sale(buyers=buyers).tokens)
        try:
            yield rig
        finally:
            connection.close()
            connection.close_pool()  # type: ignore[attr-defined]
