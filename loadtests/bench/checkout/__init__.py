"""Orders and refusals a second under each strategy, through NGINX and two web nodes, and what an overload does."""

import argparse
from pathlib import Path

from deploy.local.places import COMMAND, REPORTS
from loadtests.bench.relay import far_servers
from loadtests.bench.rig import temporary_rig
from loadtests.management import STRATEGIES

from . import counting, overload, report
from .results import BARE, FAR, NEAR, Results
from .speed import Pace, measure_baseline, measure_speeds, time_one_order

PARTS = ("near", "far", "overload")


def main(arguments: list[str]) -> int:
    options = _parse(arguments)
    pace, results = Pace(options.runs, options.seconds, options.at_once), Results.begin(options)
    strategies, parts = options.strategy or STRATEGIES, options.part or PARTS

    with temporary_rig(workers=options.workers) as rig, far_servers(rig.stack) as far_away:
        counting.prepare(rig)
        _say(BARE)
        results.speeds.append(measure_baseline(rig, pace))
        for strategy in strategies:
            rig.run_web_nodes(CHECKOUT_STRATEGY=strategy)
            _say(f"{strategy}, {NEAR}")
            results.speeds += (near := measure_speeds(rig, strategy, NEAR, pace))
            results.costs[strategy] = counting.count_round_trips(rig)
            results.planner[strategy] = {"service_ms": time_one_order(rig), "row_ms": round(1000 / near[0].rate, 2)}
            if "overload" in parts:
                _say(f"{strategy}, overloaded")
                results.overloads += overload.measure(rig, near[0], flood=options.flood)
            if "far" in parts:
                _say(f"{strategy}, {FAR}")
                rig.run_web_nodes(CHECKOUT_STRATEGY=strategy, WEB_CONCURRENCY=str(options.far_workers), **far_away)
                results.speeds += measure_speeds(rig, strategy, FAR, pace)

    print(*report.as_text(results), *rig.problems, sep="\n")
    print("\nReports:", *report.save(results, options.output))
    return int(bool(rig.problems))


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog=f"{COMMAND} bench checkout", description=__doc__)
    parser.add_argument("--strategy", action="append", help="measure only this one; may be repeated")
    parser.add_argument("--part", action="append", choices=PARTS, help="near is always run; may be repeated")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=1.5, help="of each run (%(default)s)")
    parser.add_argument("--at-once", type=int, default=32, help="buyers (%(default)s)")
    parser.add_argument("--workers", type=int, default=2, help="on each of the two nodes (%(default)s)")
    parser.add_argument("--far-workers", type=int, default=6, help="the same, with the servers far (%(default)s)")
    parser.add_argument("--flood", type=int, default=2000, help="order attempts a second (%(default)s)")
    parser.add_argument("--output", type=Path, default=REPORTS, metavar="FOLDER", help="(%(default)s)")
    options = parser.parse_args(arguments)
    for name, value in vars(options).items():
        if isinstance(value, int | float) and not 0 < value <= 20_000:
            parser.error(f"--{name.replace('_', '-')} must be more than 0 and at most 20,000")
    return options


def _say(step: str) -> None:
    print(f"Measuring {step} …", flush=True)
