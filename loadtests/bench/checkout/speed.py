"""How fast buyers are answered when each waits for the one before."""

from dataclasses import dataclass
from statistics import fmean, median

from deploy.local import postgres
from deploy.local.application import WEB_NODES
from loadtests.bench.memory import largest_worker_megabytes
from loadtests.bench.rig import Rig
from loadtests.connections import ConnectionWatch
from loadtests.management import DemoSale

from .results import BARE, HOT, NEAR, REFUSALS, SPREAD, Speed

WARM_UP_SECONDS = 1


@dataclass(frozen=True)
class Pace:
    runs: int
    seconds: float
    at_once: int


def measure_speeds(rig: Rig, strategy: str, servers: str, pace: Pace) -> list[Speed]:
    sales = {HOT: rig.sale(), SPREAD: rig.sale(offers=50), REFUSALS: rig.sale(stock=0)}
    return [measure_speed(rig, sale, (strategy, servers, load), pace) for load, sale in sales.items()]


def measure_baseline(rig: Rig, pace: Pace) -> Speed:
    rig.run_web_nodes(DJANGO_SETTINGS_MODULE="loadtests.bench.checkout.bare.settings")
    return measure_speed(rig, rig.sale(), (BARE, NEAR, HOT), pace)


def measure_speed(rig: Rig, sale: DemoSale, label: tuple[str, str, str], pace: Pace) -> Speed:
    strategy, _, load = label
    wanted = 409 if load == REFUSALS else 201
    warm_up = rig.rush(sale, seconds=min(WARM_UP_SECONDS, pace.seconds), at_once=pace.at_once)
    web, database = rig.cpu_seconds(*WEB_NODES), rig.cpu_seconds("postgres")
    with ConnectionWatch(postgres.url(rig.stack)) as connections:
        runs = [rig.rush(sale, seconds=pace.seconds, at_once=pace.at_once) for _ in range(pace.runs)]
    web, database = rig.cpu_seconds(*WEB_NODES) - web, rig.cpu_seconds("postgres") - database

    rates, answers = [run.rate_of(wanted) for run in runs], sum(run.answers.total() for run in runs)
    if strays := {status for run in runs for status in run.answers} - {wanted, 503}:
        rig.problems.append(f"{', '.join(label)}: some answers had the status {strays}.")
    return Speed(
        *label,
        rate=median(rates),
        lowest=min(rates),
        highest=max(rates),
        p50_ms=median(run.milliseconds(50) for run in runs),
        p99_ms=median(run.milliseconds(99) for run in runs),
        busy_share=sum(run.answers[503] for run in runs) / answers,
        web_cpu_ms=1000 * web / answers,
        database_cpu_ms=1000 * database / answers,
        connections_open=connections.peak,
        connections_in_use=connections.mean_in_use,
        worker_mb=largest_worker_megabytes(rig.stack, *WEB_NODES),
        audit_is_clean=strategy == BARE or rig.audit(sale, [warm_up, *runs]),
    )


def time_one_order(rig: Rig) -> float:
    """In milliseconds, with nobody to wait for."""
    return round(1000 * fmean(rig.rush(rig.sale(), seconds=1, at_once=1).waits[201]), 2)
