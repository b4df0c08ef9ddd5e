"""Orders and refusals a second on one hot offer, through NGINX and two web nodes, under each strategy."""

import argparse
from statistics import median

from deploy.local import application, lifecycle
from deploy.local.stack import Stack
from deploy.local.supervisor import Supervisor
from loadtests.management import Management

from .buyers import Rush, rush
from .memory import largest_worker_megabytes

STRATEGIES = ["select_for_update", "redis_lock", "optimistic", "atomic"]
WARM_UP = 200
ROW = "{:<18}{:>18}{:>8}{:>8}{:>20}{:>11}  {}"


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./dev bench checkout", description=__doc__)
    parser.add_argument("--strategy", action="append", help="measure only this one; may be repeated")
    parser.add_argument("--orders", type=int, default=1000, help="in each run, and as many refusals (%(default)s)")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--at-once", type=int, default=32, help="buyers (%(default)s)")
    parser.add_argument("--workers", type=int, default=2, help="on each of the two nodes (%(default)s)")
    options = parser.parse_args(arguments)
    if min(options.orders - 1, options.runs, options.at_once, options.workers) < 1:
        parser.error("--orders must be 2 or more, and the other numbers 1 or more")

    with lifecycle.temporary_stack({"WEB_CONCURRENCY": str(options.workers)}) as stack:
        print(f"\nThe median of {options.runs} runs, with the lowest and highest.")
        print(ROW.format("strategy", "orders/s", "p50 ms", "p99 ms", "refusals/s", "worker MB", "audit"))
        passed = [_measure(stack, strategy, options) for strategy in options.strategy or STRATEGIES]
    return 0 if all(passed) else 1


def _measure(stack: Stack, strategy: str, options: argparse.Namespace) -> bool:
    stack.settings["CHECKOUT_STRATEGY"] = strategy
    Supervisor(stack).stop(application.WEB_NODES)
    Supervisor(stack).start(lifecycle.programs(stack)[name] for name in application.WEB_NODES)

    _run(stack, WARM_UP, options.at_once)
    orders, refusals, problems = zip(
        *(_run(stack, options.orders, options.at_once) for _ in range(options.runs)), strict=True
    )
    p50, p99 = (f"{median(run.milliseconds(percentile) for run in orders):.0f}" for percentile in (50, 99))
    memory = f"{largest_worker_megabytes(stack, *application.WEB_NODES):.0f}"
    print(
        ROW.format(strategy, _spread(orders), p50, p99, _spread(refusals), memory, "".join(problems) or "clean"),
        flush=True,
    )
    return not any(problems)


def _run(stack: Stack, stock: int, at_once: int) -> tuple[Rush, Rush, str]:
    """Sell all of the stock, and then refuse as many buyers. The text says what went wrong, if anything did."""
    shop = Management(application.environment(stack))
    sale = shop.demo_sale(stock=stock, buyers=2 * stock)
    orders = rush(stack.port("nginx"), sale, sale.tokens[:stock], at_once=at_once)
    refusals = rush(stack.port("nginx"), sale, sale.tokens[stock:], at_once=at_once)
    if (orders.answers, refusals.answers) != ({201: stock}, {409: stock}):
        return orders, refusals, f"answers were {dict(orders.answers + refusals.answers)} "
    audit = shop.audit(sale.sale, told=orders.orders)
    return orders, refusals, audit.stdout + audit.stderr if audit.returncode else ""


def _spread(runs: tuple[Rush, ...]) -> str:
    rates = [run.per_second for run in runs]
    return f"{median(rates):.0f} ({min(rates):.0f}-{max(rates):.0f})"
