"""The shop's own commands, run as other processes: Locust and Django cannot share one."""

import json
import subprocess
import sys
import uuid
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from .details import PASSWORD

MANAGE = Path(__file__).resolve().parent.parent / "manage.py"
STRATEGIES = ["select_for_update", "redis_lock", "optimistic", "atomic"]


@dataclass(frozen=True)
class DemoSale:
    sale: str
    skus: list[str]
    tokens: list[str]
    codes: list[str] = field(default_factory=list)
    logins: list[tuple[str, str]] = field(default_factory=list)  # Emails and passwords, unless they are the demo's.

    def people(self) -> list[tuple[str, str, str]]:
        """Each buyer's email, password and token."""
        demos = ((f"{self.sale}-{number}@example.com", PASSWORD) for number in range(1, len(self.tokens) + 1))
        return [(*login, token) for login, token in zip(self.logins or demos, self.tokens, strict=True)]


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
