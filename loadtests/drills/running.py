"""One drill, from an empty stack to its result."""

import contextlib
import random
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

from deploy.local import lifecycle
from deploy.local.application import access_log
from deploy.local.supervisor import Supervisor
from loadtests.waiting import TookTooLong, wait_for

from . import checks
from .catalogue import Drill
from .onlookers import Onlookers
from .result import Result
from .scene import GATEWAY_SECRET, MONITOR_TOKEN, SHOPPERS, UNITS, Scene
from .shopper import Shopper
from .witness import DrillOver

SETTINGS = {
    "DJANGO_SETTINGS_MODULE": "loadtests.drills.tally.settings",
    "WEB_CONCURRENCY": "2",
    "DEMO_GATEWAY_SECRET": GATEWAY_SECRET,
    "MONITOR_TOKEN": MONITOR_TOKEN,
    "RATE_LIMIT_ORDER": "10000/m per account",
    # Shorter than the defaults, to keep a drill short.
    "JOB_LEASE": "8",
    "DRAIN_SECONDS": "2",
}
CALM_SECONDS, SETTLE_SECONDS = 3, 120


def run(drill: Drill, *, seed: int, settings: dict[str, str]) -> Result:
    settings = {**SETTINGS, "REDIS_TOPOLOGY": drill.redis, **settings}
    with lifecycle.temporary_stack(settings) as stack, contextlib.ExitStack() as props:
        scene = Scene(stack, random.Random(seed), drill.seconds_an_offer, props)
        result = Result(drill, settings["CHECKOUT_STRATEGY"], scene.witness.answers)
        with _crowd(scene) as onlookers:
            try:
                wait_for("the first orders", lambda: len(scene.orders) >= 3 * UNITS)
                wait_for("the first job", lambda: scene.sql("SELECT to_regclass('drill_tally')")[0][0])
                drill.fault(scene)
                result.recovery = _time_recovery(scene)
                result.problems += checks.failing_probes(scene) if drill.fails_probes else []
                scene.close()
                result.problems += _settle(scene, onlookers)
            except TookTooLong as error:
                result.problems += [str(error), *checks.oversold(scene)]
        result.seemed_dead = onlookers.seemed_dead
        if drill.loses_replays:
            lapsed = scene.sql("SELECT id::text FROM orders_order WHERE status = 'expired'")
            result.unheard_of = {order_id for (order_id,) in lapsed} - scene.orders
        result.audit = scene.management.audit(scene.sale.sale, told=scene.orders | result.unheard_of)
        if not result.passed:
            result.keep_logs(Supervisor(stack).log("nginx").parent, access_log(stack))
    return result


@contextlib.contextmanager
def _crowd(scene: Scene) -> Iterator[Onlookers]:
    onlookers = Onlookers(scene)
    roles = [Shopper(scene, number).shop for number in range(SHOPPERS)]
    roles += [onlookers.read_pages, onlookers.read_pages, onlookers.listen, onlookers.probe]
    scene.opened_at = time.monotonic()
    with ThreadPoolExecutor(len(roles)) as threads:
        people = [threads.submit(role) for role in roles]
        try:
            yield onlookers
        finally:
            scene.witness.over.set()
    for person in people:
        with contextlib.suppress(DrillOver):
            person.result()


def _time_recovery(scene: Scene) -> float:
    """Seconds until an order has been placed, a job has begun that went on to finish, and the last failure is past."""
    back, back_by_clock = time.monotonic(), datetime.now(UTC)

    def recovered_at() -> float | None:
        answers = list(scene.witness.answers)
        placed = [each.answered_at for each in answers if each.step == "order" and each.status == 201]
        last_failure = max((each.answered_at for each in answers if each.failed), default=back)
        is_calm = time.monotonic() > max(last_failure, back) + CALM_SECONDS
        first_order = min((moment for moment in placed if moment > back), default=None)
        return max(first_order, last_failure) if is_calm and first_order else None

    selling = wait_for("the shop to recover", recovered_at) - back
    first_job = wait_for("jobs to run again", lambda: _jobs_ran(scene, since=back_by_clock))
    return max(selling, (first_job - back_by_clock).total_seconds())


def _jobs_ran(scene: Scene, *, since: datetime) -> datetime | None:
    runs = scene.sql("SELECT started_at FROM jobs_jobrun WHERE state = 'done' AND started_at > %s", since)
    return min((started_at for (started_at,) in runs), default=None)


def _settle(scene: Scene, onlookers: Onlookers) -> list[str]:
    """Holds lapse, late money is found, and mail is sent, so these are wrong only if they stay so."""
    deadline, closed_at = time.monotonic() + SETTLE_SECONDS, datetime.now(UTC)
    while True:
        open_ends = [*checks.stranded(scene), *checks.wrong_charges(scene), *checks.missing_mail(scene)]
        open_ends += checks.stalled_jobs(scene, since=closed_at)
        if onlookers.sold_on_socket != (sold := UNITS * len(scene.opened_skus())):
            open_ends.append(f"stale socket: it was last told of {onlookers.sold_on_socket} sold, and not {sold}")
        if beyond_mending := [*checks.oversold(scene), *checks.doubled_jobs(scene)]:
            return beyond_mending
        if not open_ends or time.monotonic() > deadline:
            return open_ends
        time.sleep(1)
