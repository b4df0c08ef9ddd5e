"""The results as tables for the terminal, as JSON, and as a page with charts."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from django.template import Context, Engine

from .charts import charts
from .results import Overload, Results, Speed

type Table = list[dict[str, str]]


def tables(results: Results) -> dict[str, Table]:
    costs = [
        {"strategy": name, "request": kind, "SQL": f"{cost.statements:.1f}", "Redis": f"{cost.redis_round_trips:.1f}"}
        for name, kinds in results.costs.items()
        for kind, cost in kinds.items()
    ]
    every = {
        f"Answers a second: the median of {results.run['runs']} runs, with the lowest and highest": [
            _speed(each) for each in sorted(results.speeds, key=lambda each: (each.servers, each.load), reverse=True)
        ],
        "SQL statements and Redis round trips for each request, with no rival": costs,
        "Overload on one offer: orders once shedding has begun, and waits over the whole run": [
            _overload(each) for each in results.overloads
        ],
    }
    return {title: rows for title, rows in every.items() if rows}


def as_text(results: Results) -> Iterator[str]:
    for title, rows in tables(results).items():
        yield f"\n{title}"
        widths = {column: max(len(column), *(len(row[column]) for row in rows)) for column in rows[0]}
        for row in ({column: column for column in widths}, *rows):
            yield "  ".join(row[column].ljust(width) for column, width in widths.items()).rstrip()


def save(results: Results, folder: Path) -> list[Path]:
    drawn = charts(results)
    page = Engine().from_string(Path(__file__).with_name("report.html").read_text())
    files = {
        "bench.html": page.render(Context({"run": results.run, "charts": drawn, "tables": tables(results)})),
        "bench.json": json.dumps(asdict(results), indent=2),
        **{f"bench-{name}.svg": chart for name, chart in drawn.items()},
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return [folder / "bench.html", folder / "bench.json"]


def _speed(speed: Speed) -> dict[str, str]:
    return {
        "servers": speed.servers,
        "load": speed.load,
        "strategy": speed.strategy,
        "a second": f"{speed.rate:.0f} ({speed.lowest:.0f}-{speed.highest:.0f})",
        "p50/p99 ms": f"{speed.p50_ms:.0f}/{speed.p99_ms:.0f}",
        "503": f"{speed.busy_share:.0%}",
        "CPU ms web/db": f"{speed.web_cpu_ms:.2f}/{speed.database_cpu_ms:.2f}",
        "conns used/open": f"{speed.connections_in_use:.1f}/{speed.connections_open}",
        "worker MB": f"{speed.worker_mb:.0f}",
        "audit": "clean" if speed.audit_is_clean else "FAILED",
    }


def _overload(overload: Overload) -> dict[str, str]:
    return {
        "strategy": overload.strategy,
        "offered/s": f"{overload.offered:.0f}",
        "served/s (of peak)": f"{overload.served:.0f} ({overload.share_of_peak:.2f})",
        "p99 ms served/503": f"{overload.served_p99_ms:.0f}/{overload.refused_p99_ms:.0f}",
        "neither": str(overload.unanswered),
        "conns used": f"{overload.connections_in_use:.1f}",
        "sale page p99": f"{overload.cached_page_p99_ms:.0f}",
        "sign-in page p99 (served)": f"{overload.other_page_p99_ms:.0f} ({overload.other_page_served_share:.0%})",
        "audit": "clean" if overload.audit_is_clean else "FAILED",
    }
