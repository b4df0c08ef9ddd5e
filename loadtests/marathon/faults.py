"""Break one thing after another, until the sales are over."""

import signal
import time
from collections.abc import Callable

from deploy.local.application import WEB_NODES
from loadtests.drills import faults, sentinel
from loadtests.drills.scene import Scene
from loadtests.processes import crash, family, frozen, send, start
from loadtests.waiting import wait_for

from .history import History

CALM_SECONDS = (2, 10)


def worker_killed(scene: Scene) -> None:
    send([scene.dice.choice(family(scene.stack, scene.dice.choice(WEB_NODES))[1:])], signal.SIGKILL)


def worker_frozen(scene: Scene) -> None:
    send(worker := [scene.dice.choice(family(scene.stack, scene.dice.choice(WEB_NODES))[1:])], signal.SIGSTOP)
    time.sleep(scene.dice.uniform(1, 7))
    send(worker, signal.SIGCONT)


def killed(*names: str) -> Callable[[Scene], None]:
    def fault(scene: Scene) -> None:
        crash(scene.stack, name := scene.dice.choice(names))
        time.sleep(scene.dice.uniform(0, 4))
        start(scene.stack, name)

    return fault


def stopped(name: str) -> Callable[[Scene], None]:
    def fault(scene: Scene) -> None:
        with frozen(scene.stack, name):
            time.sleep(scene.dice.uniform(1, 6))

    return fault


def redis_failover(scene: Scene) -> None:
    primary, replica = sentinel.roles(scene.stack)
    crash(scene.stack, primary)
    wait_for("an election", lambda: sentinel.all_follow(scene.stack, replica))
    start(scene.stack, primary)


def gateway_slow(scene: Scene) -> None:
    scene.tell_gateway(delay=2)
    time.sleep(scene.dice.uniform(2, 8))
    scene.tell_gateway(delay=0)


FAULTS: dict[str, Callable[[Scene], None]] = {
    "worker killed": worker_killed,
    "worker frozen": worker_frozen,
    "node killed": killed(*WEB_NODES),
    "celery killed": killed("worker", "worker", "beat-1", "beat-2"),
    "celery frozen": stopped("worker"),
    "postgres killed": killed("postgres"),
    "postgres frozen": stopped("postgres"),
    "redis wiped": faults.redis_wiped,
    "redis failover": redis_failover,
    "gateway frozen": stopped("gateway"),
    "gateway slow": gateway_slow,
    "deploy": faults.rolling_deploy,
}


def break_things(scene: Scene, history: History, *, until: Callable[[], bool]) -> None:
    """Every fault comes once before any comes again."""
    while True:
        for name in scene.dice.sample(list(FAULTS), len(FAULTS)):
            history.pause(scene.dice.uniform(*CALM_SECONDS))
            if until():
                return
            began = time.time()
            FAULTS[name](scene)
            history.note(began, sale=None, step="fault", name=name)
