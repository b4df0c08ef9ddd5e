"""What the rest of the shop gets during a flood of orders, a burst of them, and a flood of password sign-ins."""

import argparse
import time
from itertools import islice, repeat

from deploy.local.places import COMMAND
from loadtests.details import ADDRESS
from loadtests.management import DemoSale
from shop.infra.open_files import allow_open_files

from . import client
from .buyers import Rush, arrive, rush
from .rig import Rig, temporary_rig

SECONDS, ATTEMPTS, BURST, SIGN_INS, PAYERS = 10, 2000, 300, 60, 30


def main(arguments: list[str]) -> int:
    argparse.ArgumentParser(prog=f"{COMMAND} bench flood", description=__doc__).parse_args(arguments)
    allow_open_files(65536)
    with temporary_rig() as rig:
        for part in (_orders, _burst, _sign_ins):
            part(rig, rig.sale())
    print(*rig.problems, sep="\n", end="\n" if rig.problems else "Every aim was met.\n")
    return int(bool(rig.problems))


def _orders(rig: Rig, sale: DemoSale) -> None:
    payers = list(islice(rig.buyers, 2 * PAYERS))  # They come at random, so there may be more than expected.
    holds = rush(rig.port, sale, payers, at_once=1)
    warm_up, before = (rig.rush(sale, seconds=seconds) for seconds in (2, 4))
    payments = (
        client.post(f"/api/v1/orders/{order}/payments", {"address": ADDRESS}, token)
        for order, token in zip(holds.orders, payers, strict=True)
    )
    end = time.perf_counter() + SECONDS
    orders, sign_in_pages, sale_pages, started = arrive(
        rig.port,
        (client.orders(sale, rig.buyers), ATTEMPTS),
        (repeat(client.page("/accounts/login/")), 5),
        (repeat(client.page(f"/sales/{sale.sale}/")), 10),
        (payments, PAYERS / SECONDS),
        seconds=SECONDS,
    )
    after = rig.rush(sale, seconds=4)
    peak = (before.rate_of(201) + after.rate_of(201)) / 2
    served = sum(moment <= end for moment in orders.ordered_at) / SECONDS
    print(f"{orders.per_second:,.0f} order attempts a second for {SECONDS} s:")
    _aim(rig, f"{served:.0f} orders a second, {served / peak:.2f} of the peak of {peak:.0f}", served >= 0.65 * peak)
    _answers(rig, "attempts", orders, within=3000, fine={201, 503})
    for name, run in {"sign-in pages": sign_in_pages, "sale pages": sale_pages, "payments started": started}.items():
        _answers(rig, name, run, within=1000, fine={200})
    rig.audit(sale, [holds, warm_up, before, orders, after])


def _burst(rig: Rig, sale: DemoSale) -> None:
    print(f"{BURST} orders at one instant:")
    burst = rush(rig.port, sale, islice(rig.buyers, BURST), at_once=BURST)
    _answers(rig, "orders", burst, within=3000, fine={201})
    rig.audit(sale, [burst])


def _sign_ins(rig: Rig, sale: DemoSale) -> None:
    people = rig.sale(buyers=2 * SIGN_INS * SECONDS)
    logins = (
        client.post(
            "/api/auth/app/v1/auth/login", {"email": f"{people.sale}-{n}@example.com", "password": "doorbuster"}
        )
        for n in range(1, len(people.tokens))
    )
    sign_ins, orders = arrive(rig.port, (logins, SIGN_INS), (client.orders(sale, rig.buyers), 20), seconds=SECONDS)
    print(f"{sign_ins.per_second:.0f} password sign-ins a second for {SECONDS} s:")
    _aim(rig, f"{sign_ins.answers[200]} signed in", sign_ins.answers[200] >= SECONDS)
    _answers(rig, "sign-ins", sign_ins, within=5000, fine={200, 503})
    _answers(rig, "orders", orders, within=1000, fine={201})
    _aim(rig, f"the slowest order took {1000 * max(orders.waits[201]):,.0f} ms", max(orders.waits[201]) <= 1)
    rig.audit(sale, [orders])


def _answers(rig: Rig, name: str, run: Rush, *, within: int, fine: set[int]) -> None:
    p99 = run.milliseconds(99)
    _aim(rig, f"{name}: {dict(run.answers)}, p99 {p99:,.0f} ms", run.answers.keys() <= fine and p99 <= within)


def _aim(rig: Rig, found: str, is_met: bool) -> None:
    print(f"  {found}", flush=True)
    if not is_met:
        rig.problems.append(f"Missed: {found}")
