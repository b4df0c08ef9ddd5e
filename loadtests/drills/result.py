"""How a drill went, and whether that is good enough."""

import shutil
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from subprocess import CompletedProcess

from deploy.local.places import REPORTS

from .catalogue import Drill
from .witness import Answer

RECOVERY_SECONDS = 10
MOST_LINES = 10


@dataclass
class Result:
    drill: Drill
    strategy: str
    answers: list[Answer]
    recovery: float | None = None
    problems: list[str] = field(default_factory=list)
    seemed_dead: set[str] = field(default_factory=set)
    unheard_of: set[str] = field(default_factory=set)
    audit: CompletedProcess[str] = field(init=False)
    logs: Path | None = None

    @property
    def passed(self) -> bool:
        return not any(self.faults_found())

    @property
    def failed_requests(self) -> int:
        return sum(answer.failed for answer in self.answers)

    @property
    def slowest(self) -> Answer:
        return max(self.answers, key=lambda answer: answer.seconds)

    def faults_found(self) -> Iterator[str]:
        yield from self.problems
        if self.audit.returncode:
            yield "the audit is not clean"
        if self.recovery and self.recovery > RECOVERY_SECONDS:
            yield f"recovery took longer than {RECOVERY_SECONDS} s"
        if self.drill.goes_unnoticed and self.failed_requests:
            yield "requests failed, and in this drill none may"
        if any(each.failed and not (each.status == 503 and each.says_when_to_retry) for each in self.answers):
            yield "a request failed with something other than 503 and Retry-After"
        if not self.drill.signs_out and any(answer.status == 401 for answer in self.answers):
            yield "a shopper was signed out"
        if not self.drill.stops_nodes and self.seemed_dead:
            yield f"liveness failed on {' and '.join(sorted(self.seemed_dead))}"

    def keep_logs(self, folder: Path, access_log: Path) -> None:
        self.logs = REPORTS / "drills" / f"{self.drill.name}-{self.strategy}"
        shutil.copytree(folder, self.logs, dirs_exist_ok=True)
        shutil.copy(access_log, self.logs)

    def lines(self) -> Iterator[str]:
        yield "Shoppers saw:"
        for step in sorted({answer.step for answer in self.answers}):
            seen = Counter(str(answer) for answer in self.answers if answer.step == step)
            yield f"  {step:<9}" + ", ".join(f"{what} ({count})" for what, count in seen.most_common())
        yield f"The longest wait was {self.slowest.seconds:.1f} s ({self.slowest.step}: {self.slowest})."
        if self.recovery is not None:
            yield f"Service was back {self.recovery:.1f} s after the fault ended."
        if self.unheard_of:
            yield f"Holds that lapsed without their buyer hearing of them: {len(self.unheard_of)}."
        yield from (self.audit.stdout + self.audit.stderr).splitlines()[:MOST_LINES]
        yield from [f"FAILED: {fault}" for fault in self.faults_found()][:MOST_LINES] or ["Passed."]
        if self.logs:
            yield f"The logs are in {self.logs}"


def table(results: list[Result]) -> Iterator[str]:
    row = "{:<19}{:<19}{:>9}{:>8}{:>16}{:>12}  {}"
    yield row.format("drill", "strategy", "requests", "failed", "longest wait s", "recovery s", "result")
    for each in results:
        recovery = "-" if each.recovery is None else f"{each.recovery:.1f}"
        figures = len(each.answers), each.failed_requests, f"{each.slowest.seconds:.1f}", recovery
        strategy = each.strategy.rpartition(".")[2]
        yield row.format(each.drill.name, strategy, *figures, "passed" if each.passed else "FAILED")
