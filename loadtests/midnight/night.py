"""Make the sale, let the crowd come, and judge what became of it."""

import asyncio
import gc
import re
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from datetime import datetime

import uvloop

from loadtests.fleet import Fleet
from loadtests.management import DemoSale, Management
from loadtests.scenarios import MIDNIGHT
from loadtests.site import Site

from .browser import Browser, Failed, Traffic
from .shopper import Shopper

SHORTEST_ARRIVAL = 4
PLACE_WITHIN = 10  # Seconds after the last arrival.
AFTER_A_FAILURE = 20  # Seconds. A unit that is never paid for would keep the crowd waiting.
TOO_LATE = "came after it had sold out"
ROW = "{:<16}{:>10}{:>18}{:>8}{:>9}{:>9}"


class Night:
    """The shoppers come at an even rate, and the sale opens when half of them have."""

    def __init__(self, site: Site, management: Management | Fleet, *, stock: int, buyers: int) -> None:
        self.site, self.traffic, self.endings = site, Traffic(), Counter[str]()
        self.arrival_seconds = max(buyers / MIDNIGHT.arrivals_a_second, SHORTEST_ARRIVAL)
        starts_in = round(self.arrival_seconds / 2 + 2 + buyers / 2000)  # Signing the buyers in takes a while.
        self.sale: DemoSale = management.demo_sale(stock=stock, buyers=buyers, starts_in=starts_in, **MIDNIGHT.sale)
        self.shoppers = [Shopper(site, self.sale, token, self.traffic) for token in self.sale.tokens]
        self.began = 0.0

    async def play(self, journey: Callable[[Shopper], Awaitable[str]]) -> None:
        """`journey` returns how it ended."""
        browser = Browser(self.site, Traffic())
        opening = (await browser.request("sale", "GET", f"/api/v1/sales/{self.sale.sale}")).json()["starts_at"]
        browser.hang_up()
        gc.freeze()  # A collection over the whole crowd would stall it.
        await asyncio.sleep(datetime.fromisoformat(opening).timestamp() - self.arrival_seconds / 2 - time.time())
        self.began = time.monotonic()
        async with asyncio.TaskGroup() as crowd:
            for number, shopper in enumerate(self.shoppers):
                if (early := self.began + self.arrival_seconds * number / len(self.shoppers) - time.monotonic()) > 0:
                    await asyncio.sleep(early)
                crowd.create_task(self._end(shopper, journey))

    async def _end(self, shopper: Shopper, journey: Callable[[Shopper], Awaitable[str]]) -> None:
        try:
            ending = await journey(shopper)
        except Failed as failure:
            ending = f"failed ({failure})"
        finally:
            shopper.leave()
        self.endings[ending] += 1

    @property
    def failures(self) -> list[str]:
        return [f"{count} {ending}." for ending, count in self.endings.items() if ending.startswith("failed")]

    def table(self) -> list[str]:
        rows = [ROW.format("request", "answered", "past the cache", "shed", "p50 ms", "p99 ms")]
        for name, waits in self.traffic.waits.items():
            times = (f"{1000 * sorted(waits)[len(waits) * share // 100]:.0f}" for share in (50, 99))
            rows.append(
                ROW.format(name, len(waits), self.traffic.past_the_cache[name], self.traffic.shed[name], *times)
            )
        return rows


def passed_over(shoppers: Sequence[Shopper]) -> int:
    """How many have no order, though someone behind them has."""
    last = max((each.rank for each in shoppers if each.order and each.rank), default=None)
    return sum(1 for each in shoppers if last and each.rank and each.rank < last and not each.order)


def run(
    site: Site, gateway: Site, management: Management | Fleet, *, stock: int, buyers: int, seconds: int
) -> tuple[str, bool]:
    """The report, and whether the night went well."""
    night = Night(site, management, stock=stock, buyers=buyers)

    async def shop(shopper: Shopper) -> str:
        if not await shopper.join():
            return TOO_LATE
        if not await shopper.wait_for_turn():
            return "sold_out"
        await shopper.buy()
        await shopper.pay(gateway)
        return "paid"

    async def play() -> None:
        playing, deadline = asyncio.create_task(night.play(shop)), time.monotonic() + seconds
        while not playing.done() and (now := time.monotonic()) < deadline:
            deadline = min(deadline, now + AFTER_A_FAILURE) if night.failures else deadline
            await asyncio.wait([playing], timeout=0.5)
        if playing.done():
            playing.result()

    spent = time.process_time()
    uvloop.run(play())
    spent = time.process_time() - spent
    orders = [each.order for each in night.shoppers if each.order]
    audit = management.audit(night.sale.sale, told=orders)
    sold = int(found[1]) if (found := re.search(r"Units: .* (\d+) sold", audit.stdout)) else 0
    placed = [each.placed_at - night.began for each in night.shoppers if each.placed_at]
    too_late = night.endings[TOO_LATE]
    deadline, longest = night.arrival_seconds + PLACE_WITHIN, max(placed, default=0)

    checks = {
        f"{buyers - night.endings.total()} had no answer when the run stopped.": night.endings.total() < buyers,
        f"Not all had a place within {deadline:.0f} s.": len(placed) + too_late < buyers or longest > deadline,
        f"{sold} of {stock} units were sold.": sold != min(stock, buyers),
        f"{(passed := passed_over(night.shoppers))} were passed by someone behind them.": passed,
        "The audit is not clean.": audit.returncode,
    }
    problems = [*night.failures, *(problem for problem, is_so in checks.items() if is_so)]
    report = [
        *night.table(),
        f"\nSale {night.sale.sale}",
        f"{buyers} arrived in {night.arrival_seconds:.0f} s, and {len(placed)} had a place within {longest:.1f} s.",
        f"Buyers: {', '.join(f'{count} {ending}' for ending, count in night.endings.most_common())}",
        f"Passed by someone behind them: {passed}",
        f"Requests that were shed, and tried again: {night.traffic.shed.total()}",
        f"This generator's own CPU: {spent:.1f} s",
        f"Orders that buyers were told of, compared with the rows: {len(orders)}",
        audit.stdout + audit.stderr,
        *problems,
    ]
    return "\n".join(report), not problems
