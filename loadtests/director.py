"""Runs in Locust's master, or its only process: makes the sale, ends the run, and judges it."""

import re
import time
from collections import Counter
from typing import Any

import gevent
from locust.env import Environment
from locust.runners import MasterRunner

from .fleet import Fleet
from .management import Management
from .scenarios import SCENARIOS

BAD_ENDINGS = {"crashed", "gave up retrying"}
REFUSED = {"sold_out", "all_held"}


class Director:
    def __init__(self, environment: Environment) -> None:
        assert environment.runner
        self.environment, self.runner = environment, environment.runner
        self.shop = Fleet.from_environment() or Management()
        self.sale = ""
        self.awaits_verdict = False

    def begin(self, **_: Any) -> None:
        options: Any = self.environment.parsed_options
        scenario = SCENARIOS[options.scenario]
        self.buyers = options.buyers or scenario.buyers
        self.endings: Counter[str] = Counter()
        self.orders: list[str] = []
        try:
            made = self.shop.demo_sale(stock=options.stock or scenario.stock, buyers=self.buyers, **scenario.sale)
        except RuntimeError as error:
            print(f"The sale could not be made: {error}")
            self.environment.process_exit_code = 1
            gevent.spawn(self._stop)
            return

        self.awaits_verdict = True
        self.sale, people = made.sale, made.people()
        workers = list(self.runner.clients) if isinstance(self.runner, MasterRunner) else [None]
        for index, worker in enumerate(workers):
            share = people[index :: len(workers)]
            crowd = {"scenario": options.scenario, "sale": made.sale, "sku": made.skus[0], "waiting": share}
            self.runner.send_message("crowd", crowd, worker)
        gevent.spawn(self._watch, made.sale, options.seconds or scenario.seconds)

    def hear(self, msg: Any, **_: Any) -> None:
        self.endings.update(msg.data["endings"])
        self.orders += msg.data["orders"]

    def judge(self, **_: Any) -> None:
        sale, self.sale = self.sale, ""
        if not sale:
            return
        time.sleep(1)  # For the workers' last news.
        audit = self.shop.audit(sale, told=self.orders)
        unanswered = self.buyers - self.endings.total() + self.endings["cut short"]
        failures = self.runner.stats.total.num_failures
        print(f"\nSale {sale}")
        print(f"Buyers: {', '.join(f'{count} {ending}' for ending, count in self.endings.most_common())}")
        print(f"Buyers with no answer when the run stopped: {unanswered}")
        print(f"Failed requests: {failures} of {self.runner.stats.total.num_requests}")
        print(f"Orders that buyers were told of, compared with the rows: {len(self.orders)}")
        print(audit.stdout + audit.stderr, flush=True)
        left = re.search(r"Units: (\d+) available", audit.stdout)
        if stranded := bool(left and int(left[1]) and REFUSED & set(self.endings)):
            print("Buyers were refused although units are left.")
        if failures:
            print("Requests failed. If they are 503s, this machine is too busy for the crowd: try fewer --buyers.")
        if audit.returncode or failures or stranded or not self.orders or BAD_ENDINGS & set(self.endings):
            self.environment.process_exit_code = 1
        self.awaits_verdict = False

    def fail_if_not_judged(self, **_: Any) -> None:
        if self.awaits_verdict:
            print("Locust ended before the sale was audited.")
            self.environment.process_exit_code = 1

    def _watch(self, sale: str, seconds: int) -> None:
        deadline = time.monotonic() + seconds
        while self.sale == sale and self.endings.total() < self.buyers and time.monotonic() < deadline:
            time.sleep(0.5)
        if self.sale == sale:
            self._stop()

    def _stop(self) -> None:
        shape: Any = self.environment.shape_class
        if hasattr(shape, "is_over"):
            shape.is_over = True
            return
        self.runner.stop()
        if self.environment.parsed_options and self.environment.parsed_options.headless:
            self.runner.quit()
