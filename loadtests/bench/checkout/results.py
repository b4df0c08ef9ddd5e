"""What the benchmark finds. Its JSON has the same names."""

import argparse
import platform
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from config.cores import usable_cores

BARE = "bare Django"
NEAR, FAR = "next door", "1 ms away"
HOT, SPREAD, REFUSALS = "one offer", "50 offers", "refusals"


@dataclass(frozen=True)
class Speed:
    strategy: str
    servers: str
    load: str
    rate: float  # A second, in the median run.
    lowest: float
    highest: float
    p50_ms: float
    p99_ms: float
    busy_share: float  # Told 503, and not counted in the rate.
    web_cpu_ms: float  # For each answer.
    database_cpu_ms: float
    connections_open: int  # At most.
    connections_in_use: float  # On average.
    worker_mb: float
    audit_is_clean: bool


@dataclass(frozen=True)
class Cost:
    """Of one request, with no rival."""

    statements: float
    redis_round_trips: float


@dataclass(frozen=True)
class Overload:
    strategy: str
    offered: float  # Order attempts a second.
    served: float
    share_of_peak: float
    served_p99_ms: float
    refused_p99_ms: float
    unanswered: int  # Neither an order nor a 503.
    connections_in_use: float
    cached_page_p99_ms: float
    other_page_p99_ms: float
    other_page_served_share: float
    audit_is_clean: bool


@dataclass
class Results:
    run: dict[str, Any]
    speeds: list[Speed] = field(default_factory=list)
    costs: dict[str, dict[str, Cost]] = field(default_factory=dict)  # By strategy, then "order" and "refusal".
    overloads: list[Overload] = field(default_factory=list)
    planner: dict[str, dict[str, float]] = field(default_factory=dict)  # By strategy, for `manage.py capacity`.

    @classmethod
    def begin(cls, options: argparse.Namespace) -> Self:
        machine = {"at": f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC", "cores": usable_cores(), "cpu": _processor()}
        method = ("runs", "seconds", "at_once", "workers", "far_workers")
        return cls(machine | {name: getattr(options, name) for name in method})


def _processor() -> str:
    facts = Path("/proc/cpuinfo")
    named = facts.exists() and re.search(r"model name\s*: (.+)", facts.read_text())
    return named[1] if named else platform.machine()
