"""One marathon, from an empty stack to its findings."""

import json
import random
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import asdict
from typing import Any

import requests

from deploy.local.stack import Stack
from loadtests.drills.scene import Scene

from . import checker
from .backstage import Backstage
from .evidence import Inbox, Receiver, read_rows
from .faults import break_things
from .history import History
from .plans import Plan, plan
from .shoppers import Shopper
from .staff import Staff
from .stage import Stage

AT_ONCE = 16
LONGEST_SALE, STUCK_SECONDS, SETTLE_SECONDS = 300, 60, 180
LONGEST_ONCE_FAILED = 40  # A 500 fails the marathon whatever follows, so a stuck sale is not waited out.


class Marathon:
    def __init__(self, stack: Stack, *, sales: int, seed: int) -> None:
        self.scene, self.history = Scene(stack, random.Random(seed), 1, ExitStack()), History()
        self.plans = [plan(number, seed) for number in range(1, sales + 1)]
        self.receiver, self.inbox = Receiver(), Inbox(self.scene)
        self.backstage = Backstage(self.history, webhook_url=self.receiver.url)
        self.evidence: dict[str, Any] = {}

    def run(self) -> list[str]:
        self.scene.tell_gateway(late_by=8)
        with ThreadPoolExecutor(AT_ONCE) as threads, ThreadPoolExecutor(1) as saboteur:
            sales = [threads.submit(self._play, each) for each in self.plans]
            faults = saboteur.submit(break_things, self.scene, self.history, until=lambda: sales[-1].done())
            try:
                self._watch([faults, *sales])
            finally:
                self.history.over.set()
                threads.shutdown(cancel_futures=True)
        return self._settle()

    def _watch(self, work: list[Future]) -> None:
        shown = 0
        while not all(each.done() for each in work):
            time.sleep(1)
            self.inbox.collect()
            done = [each.result() for each in work if each.done()]  # Raises what went wrong with the drill itself.
            if len(done) >= shown + 50:
                print(f"  {(shown := shown + 50)} sales", flush=True)

    def _play(self, plan: Plan) -> None:
        urls = self.scene.url(""), self.scene.url("", of="gateway")
        stage = Stage(plan, self.backstage.open_sale(plan), self.history, *urls)
        shoppers = [Shopper(stage, number) for number in range(len(plan.people))]
        staff, began = Staff(stage, self.backstage), time.time()
        with ThreadPoolExecutor(len(shoppers)) as threads, staff.client:
            visits = [threads.submit(each.shop) for each in shoppers]
            try:
                staff.meddle()
                still = quiet = 0  # Seconds.
                while still < 2 and quiet < STUCK_SECONDS and time.time() < began + LONGEST_SALE:
                    if self.history.has_server_error and time.time() > began + LONGEST_ONCE_FAILED:
                        break
                    self.history.pause(1)
                    quiet = 0 if any(each.is_busy for each in shoppers) else quiet + 1
                    staff.serve_paid_orders()
                    still = still + 1 if quiet and self.backstage.is_still(stage.made["id"]) else 0
                self.history.note(began, sale=plan.slug, step="selling", came_to_rest=still == 2)
                staff.control("end")
            finally:
                stage.closing.set()
        for visit in visits:
            visit.result()
        if plan.kind == "raffle":
            self._read_the_draw(stage, shoppers[0])

    def _read_the_draw(self, stage: Stage, shopper: Shopper) -> None:
        if shopper.call("draw", "GET", f"{shopper.sale}/draw")["answer"]["seed"]:
            url = f"{stage.shop_url}{shopper.sale}/raffle/entries.csv"
            while True:
                try:
                    (response := requests.get(url, timeout=60)).raise_for_status()
                    break
                except requests.RequestException:
                    self.history.pause(1)
            self.history.note(time.time(), sale=stage.plan.slug, step="published", text=response.text)

    def _settle(self) -> list[str]:
        """Late money is found, refunds are made and mail is sent, so most things are wrong only if they stay so."""
        deadline = time.monotonic() + SETTLE_SECONDS
        while True:
            self.inbox.collect()
            self.evidence = {
                "plans": [asdict(each) for each in self.plans],
                "history": self.history.told,
                **read_rows(self.scene),
                "charges": self.scene.charges(),
                "mails": self.inbox.mails,
                "events": list(self.receiver.events.copy().values()),
            }
            findings = checker.check(json.loads(json.dumps(self.evidence)))
            is_beyond_mending = any(each.startswith(checker.BEYOND_MENDING) for each in findings)
            if not findings or is_beyond_mending or time.monotonic() > deadline:
                return findings
            time.sleep(3)
