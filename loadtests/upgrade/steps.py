"""The two ways of docs/upgrading.md, step by step."""

import os
import signal
from collections.abc import Callable
from contextlib import ExitStack

import redis

from deploy.local import application, lifecycle
from deploy.local.stack import Stack
from deploy.local.supervisor import Supervisor
from loadtests.waiting import wait_for

from .people import Merchant
from .scene import QUEUED, Scene

PATIENCE_SECONDS = 180
BRISK = 2  # Admissions a second.

# The old release keeps a delivered message's arguments, and the new one erases them.
DELIVERED_BY = """
    SELECT DISTINCT arguments = '{}' FROM outbox_outboxmessage WHERE state = 'done' AND created_at > %s
"""


def stopped(scene: Scene, merchant: Merchant, props: ExitStack) -> None:
    back_up(scene)
    with scene.stopped.lasting():
        say("Stopping the old release, and starting the new one on its data")
        scene.dev(scene.old, "down")
        scene.dev(scene.new, "up", "--detach")
        scene.stack = Stack.at(scene.stack.data)
        if scene.without == "redis-data":
            redis.Redis.from_url(application.settings(scene.stack)["REDIS_STATE_URL"]).flushall()
    merchant.control(QUEUED, "rate", rate=BRISK)


def rolling(scene: Scene, merchant: Merchant, props: ExitStack) -> None:
    back_up(scene)
    say("Migrating under the old release")
    scene.dev(scene.new, "manage", "migrate")
    let_them_shop(scene)

    say("Starting new workers beside the old one")
    [(since,)] = scene.sql("SELECT now()")
    _start_workers_beside(scene, props.enter_context(lifecycle.temporary()))
    _replace(scene, "beat-1")

    if scene.without != "queue-pause":
        merchant.control(QUEUED, "pause")
    with scene.mixed.lasting():
        say("Replacing one web node and one live node")
        _replace(scene, "web-1", "live-1")
        # Only now, or with no pause the old nodes would have emptied the queue by themselves.
        merchant.control(QUEUED, "rate", rate=BRISK)
        seen = len(scene.releases_seen)
        wait(scene, "both releases' pages", lambda: min(map(scene.releases_seen[seen:].count, ("old", "new"))) >= 5)
        let_them_shop(scene, orders=24)
        wait(scene, "both releases' workers to deliver", lambda: len(scene.sql(DELIVERED_BY, since)) == 2)

        say("Replacing the rest, and then NGINX's configuration")
        _replace(scene, "web-2", "live-2", "beat-2")
        Supervisor(scene.stack).stop(["worker"])
        _reload_nginx(scene, merchant)
    merchant.control(QUEUED, "resume")
    scene.dev(scene.new, "manage", "reconcile", f"--since={scene.began_at.isoformat()}")


WAYS: dict[str, Callable[[Scene, Merchant, ExitStack], None]] = {"rolling": rolling, "stopped": stopped}


def back_up(scene: Scene) -> None:
    say("Backing up with the old release")
    scene.in_backup = set(scene.orders)
    scene.dev(scene.old, "manage", "backup", str(scene.backups))


def let_them_shop(scene: Scene, *, orders: int = 16) -> None:
    enough = len(scene.orders) + orders
    wait(scene, f"{orders} more orders", lambda: len(scene.orders) >= enough)


class Spoiled(Exception):
    """A shopper has met a fault, so there is no use in going on."""


def wait(scene: Scene, what: str, condition: Callable[[], object]) -> None:
    wait_for(what, lambda: bool(scene.problems or condition()), PATIENCE_SECONDS)
    if scene.problems:
        raise Spoiled


def say(step: str) -> None:
    print(f"{step} …", flush=True)


def _replace(scene: Scene, *names: str) -> None:
    """The supervisor runs whatever program it is given, so this starts them from the new release's folder."""
    supervisor, programs = Supervisor(scene.stack), lifecycle.programs(scene.stack)
    supervisor.stop(names)
    supervisor.start(programs[name] for name in names)


def _start_workers_beside(scene: Scene, other: Stack) -> None:
    """Under a supervisor of their own, as on another machine."""
    workers = [lifecycle.programs(scene.stack)[name] for name in application.WORKERS]
    (other.data / "logs").symlink_to(scene.stack.folder("logs/new"))
    Supervisor(other).boot(workers)
    Supervisor(other).start(workers)


def _reload_nginx(scene: Scene, merchant: Merchant) -> None:
    lifecycle.programs(scene.stack)["nginx"].set_up()
    os.kill(Supervisor(scene.stack).processes()["nginx"]["pid"], signal.SIGHUP)
    page = f"/sales/{QUEUED}/queue/"  # Only the new configuration caches it.
    wait(scene, "NGINX to reload", lambda: "X-Cache" in merchant.ask("page", "GET", page, [200]).headers)
