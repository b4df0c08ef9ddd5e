"""Each fault breaks something, and returns when the broken part is back. Recovery is timed from then."""

import re
import shutil
import signal
import time

import requests

from deploy.local import application
from deploy.local.redis_sentinel import SERVERS
from loadtests.processes import crash, frozen, restart, send, start, stop
from loadtests.waiting import wait_for

from . import sentinel
from .catching import wait_for_mid_job, worker_in_mid_checkout
from .managed import managed_postgres, managed_redis
from .scene import Scene

OUTAGE_SECONDS = 5


def rolling_deploy(scene: Scene) -> None:
    """Migrate, and replace every process in turn."""
    scene.management.run("migrate").check_returncode()
    for names in zip(application.WEB_NODES, application.LIVE_NODES, ("beat-1", "beat-2"), strict=True):
        restart(scene.stack, *names)
    restart(scene.stack, "worker")


def worker_killed(scene: Scene) -> None:
    """SIGKILL for a Gunicorn worker in the middle of placing an order."""
    with worker_in_mid_checkout(scene) as (_, worker):
        worker.kill()


def node_killed(scene: Scene) -> None:
    """SIGKILL for a whole web node in the middle of placing an order, and for a live node."""
    with worker_in_mid_checkout(scene) as (node, _):
        crash(scene.stack, node, "live-1")
    time.sleep(OUTAGE_SECONDS)
    start(scene.stack, node, "live-1")


def holder_frozen(scene: Scene) -> None:
    """SIGSTOP for the worker that gets the stock's lock, for 8 s: past its lease and its transaction's timeout."""
    with worker_in_mid_checkout(scene) as (_, worker):
        worker.suspend()
    try:
        time.sleep(8)
    finally:
        send([worker], signal.SIGCONT)


def redis_restarted(scene: Scene) -> None:
    """Redis stops, and comes back with its data."""
    stop(scene.stack, *_redis_servers(scene))
    time.sleep(OUTAGE_SECONDS)
    start(scene.stack, *_redis_servers(scene))


def redis_wiped(scene: Scene) -> None:
    """Redis is killed, and comes back empty: no sessions, locks, availability or tasks."""
    crash(scene.stack, *_redis_servers(scene))
    for name in _redis_servers(scene):
        shutil.rmtree(scene.stack.folder(name) / "appendonlydir")
        (scene.stack.folder(name) / "dump.rdb").unlink(missing_ok=True)
    start(scene.stack, *_redis_servers(scene))


def sentinel_failover(scene: Scene) -> None:
    """SIGKILL for the Redis primary. It stays dead, so recovery includes the election."""
    primary, _ = sentinel.roles(scene.stack)
    crash(scene.stack, primary)


def redis_demoted(scene: Scene) -> None:
    """Redis becomes a replica and keeps its connections. Its address leads to the new primary 5 s later."""
    failover = scene.props.enter_context(managed_redis(scene.stack))
    failover.swap_roles()
    time.sleep(OUTAGE_SECONDS)
    roles = {f"redis_{role}" for role in ("state", "lock", "cache", "broker")}
    wait_for("/health/ to report Redis", lambda: roles <= scene.failing_checks("web-1"), seconds=0)
    failover.move_address()


def postgres_demoted(scene: Scene) -> None:
    """PostgreSQL comes back as a standby. Its address leads to the new primary 5 s later."""
    failover = scene.props.enter_context(managed_postgres(scene.stack))
    failover.swap_roles()
    time.sleep(OUTAGE_SECONDS)
    wait_for("readiness to fail", lambda: not any(map(scene.is_ready, application.WEB_NODES)), seconds=0)
    failover.move_address()


def postgres_killed(scene: Scene) -> None:
    """SIGKILL for every PostgreSQL process, just as it is given orders to write."""
    time.sleep(scene.seconds_to_next_offer() + scene.dice.uniform(0, 0.03))
    crash(scene.stack, "postgres")
    time.sleep(OUTAGE_SECONDS)
    start(scene.stack, "postgres")


def postgres_frozen(scene: Scene) -> None:
    """SIGSTOP for every PostgreSQL process, for 20 s."""
    with frozen(scene.stack, "postgres"):
        time.sleep(20)


def celery_killed(scene: Scene) -> None:
    """SIGKILL for the Celery worker in the middle of a job, and for one beat, which stays dead."""
    wait_for_mid_job(scene)
    crash(scene.stack, "worker", "beat-1")
    start(scene.stack, "worker")


def storage_down(scene: Scene) -> None:
    """Object storage hangs, and then refuses. It is back when a product's picture loads again."""
    [picture, *_] = re.findall(r'src="(/media/[^"]+)"', requests.get(scene.url("/sales/midnight/"), timeout=30).text)
    with frozen(scene.stack, "s3"):
        time.sleep(OUTAGE_SECONDS)
    crash(scene.stack, "s3")
    time.sleep(OUTAGE_SECONDS)
    start(scene.stack, "s3")
    wait_for("a picture", lambda: requests.get(scene.url(picture), timeout=60).ok)


def gateway_slow(scene: Scene) -> None:
    """For 15 s the gateway takes 3 s to answer, and drops every webhook."""
    scene.tell_gateway(delay=3, webhook="never")
    time.sleep(15)
    scene.tell_gateway(delay=0, webhook="twice")


def _redis_servers(scene: Scene) -> tuple[str, ...]:
    return SERVERS if scene.stack.settings.get("REDIS_TOPOLOGY") == "sentinel" else ("redis",)
