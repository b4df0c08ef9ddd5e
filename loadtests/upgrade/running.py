"""One upgrade, from an empty folder to its verdict."""

import shutil
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

from deploy.local import application, lifecycle, ports
from deploy.local.errors import DevError
from deploy.local.places import REPORTS
from deploy.local.stack import Stack
from loadtests.drills.witness import Answer, DrillOver
from loadtests.management import Management

from . import checks, people, steps
from .checkouts import Checkout
from .clients import App, Browser, Surprise
from .people import Merchant
from .restoring import restore
from .scene import BUYERS, OPEN, QUEUED, QUEUERS, Scene
from .steps import Spoiled, say, wait

SETTLE_SECONDS, LONGEST_SECONDS = 120, 900
MOST_LINES = 10


def run(old: Checkout, *, way: str, without: str | None) -> bool:
    with _old_shop(old, without) as scene:
        merchant = Merchant(scene, "merchant@example.com")
        # A client repeats a request that fails, and the merchant's are made by this thread.
        (watchdog := threading.Timer(LONGEST_SECONDS, scene.witness.over.set)).start()
        try:
            with ExitStack() as props, _crowd(scene) as shoppers:
                merchant.sign_in()
                wait(scene, "the queue to form", lambda: len(scene.joined) == QUEUERS and len(scene.served) == 2)
                steps.let_them_shop(scene)
                steps.WAYS[way](scene, merchant, props)
                steps.let_them_shop(scene)
                scene.closing = True
                wait(scene, "the last shoppers", lambda: not any(each.is_alive() for each in shoppers))
                _settle(scene)
            _judge(scene)
            say("Restoring the old release's backup")
            scene.witness.over.clear()
            scene.problems += restore(scene, merchant, App(scene, "a shopper", scene.sales[OPEN].tokens[0]))
        except Spoiled:
            _judge_requests(scene)
        except (DevError, Surprise, DrillOver) as error:
            scene.problems.append(str(error) or f"gave up after {LONGEST_SECONDS} s")
            _judge_requests(scene)
        finally:
            watchdog.cancel()
        print(*[f"FAILED: {each}" for each in scene.problems[:MOST_LINES]] or ["Passed."], sep="\n")
        if scene.problems:
            _keep_logs(scene, way)
        return not scene.problems


@contextmanager
def _old_shop(old: Checkout, without: str | None) -> Iterator[Scene]:
    with lifecycle.temporary() as empty:
        empty.ports["nginx"] = ports.free_port()
        scene = Scene(empty, old, without)
        try:
            say("Starting the old release")
            scene.dev(old, "up", "--detach")
            scene.stack = Stack.at(empty.data)
            scene.open_sales()
            yield scene
        finally:
            lifecycle.down(Stack.at(empty.data))


@contextmanager
def _crowd(scene: Scene) -> Iterator[list[threading.Thread]]:
    """Yields those who leave once they have bought. Every other one uses pages, and the rest the API."""
    kinds: list[type[App | Browser]] = [App, Browser]
    *buyers, (newcomer, _, _) = scene.sales[OPEN].people()
    roles = [partial(people.buyer, kinds[number % 2](scene, buyers[number][0])) for number in range(BUYERS)]
    for number, (email, _, token) in enumerate(scene.sales[QUEUED].people()):
        roles.append(partial(people.queuer, kinds[number % 2](scene, email, token), number))
    shoppers = [_play(scene, role) for role in roles]
    others = [
        _play(scene, partial(people.newcomer, scene, newcomer)),
        _play(scene, partial(people.reader, Browser(scene, "a reader"))),
        _play(scene, partial(people.listener, scene)),
    ]
    try:
        yield shoppers
    finally:
        scene.witness.over.set()
        for thread in shoppers + others:
            thread.join()


def _play(scene: Scene, role: Callable[[], None]) -> threading.Thread:
    def play() -> None:
        try:
            with suppress(DrillOver):
                role()
        except Exception as error:
            scene.problems.append(str(error) if isinstance(error, Surprise) else f"a shopper crashed: {error!r}")

    (thread := threading.Thread(target=play)).start()
    return thread


def _settle(scene: Scene) -> None:
    deadline = time.monotonic() + SETTLE_SECONDS
    while (open_ends := checks.open_ends(scene)) and time.monotonic() < deadline:
        time.sleep(1)
    scene.problems += open_ends


def _judge(scene: Scene) -> None:
    _judge_requests(scene)
    print(
        f"Orders: {len(scene.orders)}, of which {len(scene.paid)} paid and {len(scene.paid_late)} refunded. "
        f"Served from the queue: {len(scene.served)} of {len(scene.joined)}."
    )
    shop = Management(application.environment(scene.stack))
    audit = shop.run("audit", "--told=-", stdin="\n".join(scene.orders))
    print(*(audit.stdout + audit.stderr).splitlines()[:MOST_LINES], sep="\n")
    if audit.returncode:
        scene.problems.append("the audit is not clean")


def _judge_requests(scene: Scene) -> None:
    foretold, others = checks.failures(scene)
    print(f"Requests: {len(scene.witness.answers)}. Failed outside the pause: {len(others)}.")
    for what, period in {"The shop was stopped": scene.stopped, "Both releases served": scene.mixed}.items():
        if period.seconds > 0:
            print(f"{what} for {period.seconds:.0f} s. Failed meanwhile: {_tally(foretold) or 'none'}.")
    if others:
        scene.problems.append(f"requests failed: {_tally(others)}")


def _tally(answers: list[Answer]) -> str:
    seen = Counter(f"{answer.step}: {answer}" for answer in answers)
    return ", ".join(f"{what} ({count})" for what, count in seen.most_common())


def _keep_logs(scene: Scene, way: str) -> None:
    kept = REPORTS / "drills" / (f"upgrade-without-{scene.without}" if scene.without else f"upgrade-{way}")
    shutil.copytree(scene.stack.folder("logs"), kept, dirs_exist_ok=True)
    shutil.copy(application.access_log(scene.stack), kept)
    print(f"The logs are in {kept}")
