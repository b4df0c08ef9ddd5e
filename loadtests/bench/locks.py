"""`./dev bench locks`: our lock beside redis-py's and python-redis-lock, on a Redis of its own."""

import argparse
import multiprocessing
import os
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import AbstractContextManager
from itertools import batched, pairwise, product
from typing import Any, NamedTuple

import redis
import redis_lock

from deploy.local import application
from deploy.local.places import COMMAND
from deploy.local.redis_alone import temporary_redis
from shop.infra.locks import Lock

type Maker = Callable[[redis.Redis, str], AbstractContextManager[Any]]

OURS = "doorbuster"
# Ours renews its lease; the others have a plain one, which is their fastest. All wait as long as it takes.
LOCKS: dict[str, Maker] = {
    OURS: lambda client, name: Lock(name, wait=600),
    "redis-py": lambda client, name: client.lock(name, timeout=30),
    "redis-py, 1 ms polls": lambda client, name: client.lock(name, timeout=30, sleep=0.001),
    "python-redis-lock": lambda client, name: redis_lock.Lock(client, name, expire=30),
}


class Hold(NamedTuple):
    began: float
    ended: float
    waited: float
    process: int


class Contended(NamedTuple):
    hand_overs: float  # A second, to another process.
    grants: float  # A second, counting a process that takes the lock straight back.
    p50: float
    p99: float
    longest: float
    fewest_share: float  # The grants of the unluckiest process, against an even share.
    overlaps: int


def main(arguments: list[str]) -> int:
    options = _parse(arguments)
    with temporary_redis() as stack:
        os.environ.update(application.settings(stack), DJANGO_SETTINGS_MODULE="config.settings", ENV_FILE=os.devnull)
        _client().config_set("appendonly", "no")  # Measure the locks, not the disk.
        alone = _uncontended(options.pairs)
        print(f"Uncontended: acquire and release, {options.pairs} times\n")
        print(f"{'':<22}{'median µs':>14}{'round trips':>14}")
        for kind, seconds in alone.items():
            print(f"{kind:<22}{seconds * 1e6:>14.0f}{_round_trips(kind):>14.1f}", flush=True)
        rounds = [{kind: _contended(kind, options) for kind in LOCKS} for _ in range(options.rounds)]

    crowded = {kind: _medians([each[kind] for each in rounds]) for kind in LOCKS}
    _print_contended(crowded, options)
    _compare(alone, crowded)
    overlapping = [kind for kind in LOCKS if any(each[kind].overlaps for each in rounds)]
    if overlapping:
        print(f"\nTwo processes held the lock at once: {', '.join(overlapping)}")
    return int(bool(overlapping))


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(f"{COMMAND} bench locks", formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--pairs", type=int, default=5000, help="uncontended acquires of each lock")
    parser.add_argument("--processes", type=int, default=16, help="that contend for one lock")
    parser.add_argument("--seconds", type=float, default=3, help="of contention for each lock in a round")
    parser.add_argument("--rounds", type=int, default=5, help="in which the locks take turns")
    parser.add_argument("--hold", type=float, default=1, help="milliseconds that a process keeps the lock")
    parser.add_argument("--pause", type=float, default=1, help="milliseconds before it asks again")
    options = parser.parse_args(arguments)
    for name, least in {"pairs": 1, "rounds": 1, "processes": 2, "seconds": 0.5, "hold": 0, "pause": 0}.items():
        if not least <= getattr(options, name) < 1e7:
            parser.error(f"--{name} must be at least {least}, and under ten million")
    return options


def _client() -> redis.Redis:
    return redis.Redis.from_url(os.environ["REDIS_STATE_URL"], socket_timeout=600)


def _uncontended(pairs: int) -> dict[str, float]:
    client = _client()
    times: dict[str, list[float]] = {kind: [] for kind in LOCKS}
    for batch in batched(range(pairs), 50):
        for kind, _ in product(LOCKS, batch):  # In turns, so that a busy moment slows them all alike.
            started = time.perf_counter()
            with LOCKS[kind](client, kind):
                pass
            times[kind].append(time.perf_counter() - started)
    return {kind: statistics.median(each) for kind, each in times.items()}


def _round_trips(kind: str, pairs: int = 200) -> float:
    """As Redis counts them: how often it wrote a reply."""
    client = _client()
    client.ping()
    before = client.info("stats")["total_writes_processed"]
    for _ in range(pairs):
        with LOCKS[kind](client, kind):
            pass
    return float(client.info("stats")["total_writes_processed"] - before - 1) / pairs


def _contended(kind: str, options: argparse.Namespace) -> Contended:
    start = time.monotonic() + 0.5 + options.processes / 32
    with ProcessPoolExecutor(options.processes, multiprocessing.get_context("fork")) as pool:
        runs = [pool.submit(_contend, kind, options, start) for _ in range(options.processes)]
        by_process = [run.result() for run in runs]
    holds = sorted(hold for each in by_process for hold in each)
    # Waits that outlast the run count too, or starving a process would look good.
    waits = sorted(hold.waited for hold in holds)
    in_time = [hold for hold in holds if hold.began < start + options.seconds]
    return Contended(
        hand_overs=sum(one.process != other.process for one, other in pairwise(in_time)) / options.seconds,
        grants=len(in_time) / options.seconds,
        p50=waits[len(waits) // 2],
        p99=waits[int(len(waits) * 0.99)],
        longest=waits[-1],
        fewest_share=min(map(len, by_process)) * options.processes / len(holds),
        overlaps=sum(one.ended > other.began for one, other in pairwise(holds)),
    )


def _contend(kind: str, options: argparse.Namespace, start: float) -> list[Hold]:
    client, holds = _client(), []
    with LOCKS[kind](client, f"warm-up {os.getpid()}"):
        pass
    time.sleep(max(0, start - time.monotonic()))
    while (asked := time.monotonic()) < start + options.seconds:
        with LOCKS[kind](client, kind):
            began = time.monotonic()
            time.sleep(options.hold / 1000)
            holds.append(Hold(began, time.monotonic(), began - asked, os.getpid()))
        time.sleep(options.pause / 1000)
    return holds


def _medians(rounds: list[Contended]) -> Contended:
    return Contended(*map(statistics.median, zip(*rounds, strict=True)))


def _print_contended(crowded: dict[str, Contended], options: argparse.Namespace) -> None:
    load = f"{options.processes} processes that hold for {options.hold:g} ms and pause for {options.pause:g} ms"
    print(f"\nContended: {load}; medians of {options.rounds} rounds\n")
    headings = ("hand-overs/s", "grants/s", "p50 wait ms", "p99 wait ms", "max wait ms", "least share")
    print(f"{'':<22}{''.join(f'{heading:>14}' for heading in headings)}")
    for kind, each in crowded.items():
        waits = "".join(f"{wait * 1000:>14.1f}" for wait in (each.p50, each.p99, each.longest))
        print(f"{kind:<22}{each.hand_overs:>14.0f}{each.grants:>14.0f}{waits}{each.fewest_share:>14.0%}")


def _compare(alone: dict[str, float], crowded: dict[str, Contended]) -> None:
    ours, rivals = crowded[OURS], [kind for kind in LOCKS if kind != OURS]
    print("\nOurs, as a multiple of the best of the others\n")
    print(f"  uncontended time  {alone[OURS] / min(alone[kind] for kind in rivals):.2f}")
    print(f"  hand-overs        {ours.hand_overs / max(1, *(crowded[kind].hand_overs for kind in rivals)):.2f}")
    print(f"  p99 wait          {ours.p99 / min(crowded[kind].p99 for kind in rivals):.2f}")
