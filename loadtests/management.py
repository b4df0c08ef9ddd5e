"""The shop's own commands, run as other processes: Locust and Django cannot share one."""

import json
import subprocess
import sys
import uuid
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

MANAGE = Path(__file__).resolve().parent.parent / "manage.py"
STRATEGIES = ["select_for_update", "redis_lock", "optimistic", "atomic"]


@dataclass(frozen=True)
class DemoSale:
    sale: str
    skus: list[str]
    tokens: list[str]


@dataclass(frozen=True)
class Management:
    environment: Mapping[str, str] | None = None  # This process's own, unless given.

    def run(self, *arguments: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
        command = [sys.executable, str(MANAGE), *arguments]
        return subprocess.run(command, env=self.environment, input=stdin, capture_output=True, text=True)

    def demo_sale(self, **options: float) -> DemoSale:
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
        result = self.run("demo_sale", f"--slug=load-{uuid.uuid4().hex[:8]}", *flags)
        if result.returncode:
            raise RuntimeError(result.stderr.strip().splitlines()[-1])
        return DemoSale(**json.loads(result.stdout))

    def audit(self, sale: str, told: Iterable[str] | None = None) -> subprocess.CompletedProcess[str]:
        """`told` is the id of every order that buyers were given."""
        compare = [] if told is None else ["--told=-"]
        return self.run("audit", f"--sale={sale}", *compare, stdin="\n".join(told or ()))
