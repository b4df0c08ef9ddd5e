"""`./dev load`: a crowd against the running shop, or against one of its own if none is running."""

import argparse
import html
import subprocess
import sys
from contextlib import nullcontext, suppress
from pathlib import Path

from config.cores import usable_cores
from deploy.local import application, lifecycle
from deploy.local.errors import DevError
from deploy.local.places import COMMAND, REPORTS, ROOT
from deploy.local.ports import HOST
from deploy.local.stack import Stack, user_settings
from deploy.local.supervisor import Supervisor
from shop.infra.open_files import allow_open_files

from .connections import ConnectionWatch
from .management import Management
from .midnight import night
from .scenarios import MIDNIGHT, SCENARIOS


def parser() -> argparse.ArgumentParser:
    scenarios = "\n".join(f"  {name:<10}{scenario.summary}" for name, scenario in SCENARIOS.items())
    options = argparse.ArgumentParser(
        prog=f"{COMMAND} load",
        description=f"Make a sale, aim a crowd at it through NGINX, and audit it. The scenarios:\n\n{scenarios}",
        epilog="Any other option goes to Locust, such as --users 50 or --processes 2. Locust plays all but midnight.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    options.add_argument("--scenario", choices=SCENARIOS, default="shoppers")
    options.add_argument("--stock", type=int, default=0, help="units on sale")
    options.add_argument("--buyers", type=int, default=0, help="people in all")
    options.add_argument("--seconds", type=int, default=0, help="the longest it may run")
    options.add_argument("--web", action="store_true", help="start and watch it on Locust's web page")
    options.add_argument("--html", type=Path, default=REPORTS / "load.html", help="where the report goes (%(default)s)")
    return options


def locust_command(options: argparse.Namespace, stack: Stack) -> list[str]:
    scenario = SCENARIOS[options.scenario]
    buyers = options.buyers or scenario.buyers
    has_spike = options.scenario == "shoppers" and not options.web
    return [
        *(sys.executable, "-m", "locust"),
        f"--locustfile=loadtests/locustfile.py{',loadtests/spike.py' if has_spike else ''}",
        f"--host=http://{HOST}:{stack.port('nginx')}",
        *(f"--{name}={getattr(options, name)}" for name in ("scenario", "stock", "buyers", "seconds", "html")),
        f"--users={buyers if scenario.at_once == scenario.buyers else scenario.at_once}",
        f"--spawn-rate={scenario.arrivals_a_second}",
        f"--master-bind-host={HOST}",
        *([f"--web-host={HOST}"] if options.web else ["--headless", "--only-summary", "--loglevel=ERROR"]),
    ]


def run_locust(options: argparse.Namespace, for_locust: list[str], stack: Stack) -> int:
    command = [*locust_command(options, stack), *for_locust]
    locust = subprocess.Popen(command, cwd=ROOT, env=application.environment(stack))
    with suppress(KeyboardInterrupt):  # Locust hears Ctrl-C too, and still audits.
        locust.wait()
    return locust.wait()


def run_midnight(options: argparse.Namespace, stack: Stack) -> int:
    size = {name: getattr(options, name) or getattr(MIDNIGHT, name) for name in ("stock", "buyers", "seconds")}
    try:
        report, went_well = night.run(
            stack.port("nginx"), stack.port("gateway"), Management(application.environment(stack)), **size
        )
    except RuntimeError as error:
        raise DevError(f"the sale could not be made: {error}") from error
    print(f"\n{report}")
    options.html.parent.mkdir(parents=True, exist_ok=True)
    options.html.write_text(
        f"<!doctype html><meta charset=utf-8><title>Midnight</title><pre>{html.escape(report)}</pre>"
    )
    return int(not went_well)


def connection_budget(stack: Stack) -> int:
    workers = stack.settings.get("WEB_CONCURRENCY", str(usable_cores()))
    pool = stack.settings.get("DATABASE_POOL_SIZE") or int(stack.settings.get("WEB_THREADS", "4")) + 2
    return len(application.WEB_NODES) * int(workers) * int(pool)


def main(arguments: list[str]) -> int:
    options, for_locust = parser().parse_known_args(arguments)
    options.html = options.html.resolve()
    if options.scenario == "midnight" and (for_locust or options.web):
        parser().error("Locust does not play midnight, so it takes none of Locust's options. Try --scenario queue")
    allow_open_files(65536)  # Each shopper keeps a connection open.

    running = Stack.from_environment()
    with (
        nullcontext(running)
        if Supervisor(running).is_running()
        else lifecycle.temporary_stack(user_settings()) as stack
    ):
        print(f"Scenario {options.scenario}: {SCENARIOS[options.scenario].summary} …", flush=True)
        with ConnectionWatch(application.environment(stack)["DATABASE_URL"]) as connections:
            is_midnight = options.scenario == "midnight"
            status = run_midnight(options, stack) if is_midnight else run_locust(options, for_locust, stack)
        print(f"Web nodes' PostgreSQL connections: at most {connections.peak}, of {connection_budget(stack)} allowed.")
        print(f"Report: {options.html}")
        print("FAILED" if status else "Passed: no request failed and the audit is clean.")
        return status


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except DevError as error:
        sys.exit(f"dev: {error}")
