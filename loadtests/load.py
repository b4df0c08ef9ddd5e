"""`./dev load`: a crowd against the running shop, one of its own if none is running, or a staging fleet."""

import argparse
import html
import os
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

from config import env_file
from config.cores import usable_cores
from deploy.local import application, interrupts, lifecycle
from deploy.local.errors import DevError
from deploy.local.places import COMMAND, REPORTS, ROOT
from deploy.local.ports import HOST
from deploy.local.stack import Stack, user_settings
from deploy.local.supervisor import Supervisor
from shop.infra.open_files import allow_open_files

from .connections import ConnectionWatch
from .fleet import Fleet, FleetError
from .management import Management
from .midnight import night
from .scenarios import MIDNIGHT, SCENARIOS
from .site import Site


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
    options.add_argument("--fleet", metavar="URL", help="aim at this staging fleet, with its STAGING_KEY")
    options.add_argument("--keep", action="store_true", help="leave the sale and its buyers on the fleet")
    options.add_argument("--clear", action="store_true", help="only delete what earlier runs left on the fleet")
    return options


def locust_command(options: argparse.Namespace, url: str) -> list[str]:
    scenario = SCENARIOS[options.scenario]
    buyers = options.buyers or scenario.buyers
    has_spike = options.scenario == "shoppers" and not options.web
    return [
        *(sys.executable, "-m", "locust"),
        f"--locustfile=loadtests/locustfile.py{',loadtests/spike.py' if has_spike else ''}",
        f"--host={url}",
        *(f"--{name}={getattr(options, name)}" for name in ("scenario", "stock", "buyers", "seconds", "html")),
        f"--users={buyers if scenario.at_once == scenario.buyers else scenario.at_once}",
        f"--spawn-rate={scenario.arrivals_a_second}",
        f"--master-bind-host={HOST}",
        *([f"--web-host={HOST}"] if options.web else ["--headless", "--only-summary", "--loglevel=ERROR"]),
    ]


def run_locust(options: argparse.Namespace, for_locust: list[str], url: str, environment: dict[str, str]) -> int:
    locust = subprocess.Popen([*locust_command(options, url), *for_locust], cwd=ROOT, env=environment)
    interrupts.listen()
    return interrupts.wait_for(locust)  # Interrupted, it still audits.


def run_midnight(options: argparse.Namespace, site: Site, gateway: Site, shop: Management | Fleet) -> int:
    size = {name: getattr(options, name) or getattr(MIDNIGHT, name) for name in ("stock", "buyers", "seconds")}
    try:
        report, went_well = night.run(site, gateway, shop, **size)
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
    return len(application.WEB_NODES) * int(workers) * (int(pool) + 1)  # One asks a slow server if it is there.


def load_local_shop(options: argparse.Namespace, for_locust: list[str]) -> int:
    running = Stack.from_environment()
    with (
        nullcontext(running)
        if Supervisor(running).is_running()
        else lifecycle.temporary_stack(user_settings()) as stack
    ):
        announce(options)
        environment = application.environment(stack)
        site, gateway = (Site.local(stack.port(name)) for name in ("nginx", "gateway"))
        with ConnectionWatch(environment["DATABASE_URL"]) as connections:
            if options.scenario == "midnight":
                status = run_midnight(options, site, gateway, Management(environment))
            else:
                status = run_locust(options, for_locust, site.origin, environment)
        print(f"Web nodes' PostgreSQL connections: at most {connections.peak}, of {connection_budget(stack)} allowed.")
        return status


def load_fleet(options: argparse.Namespace, for_locust: list[str], fleet: Fleet) -> int:
    fleet.check()  # So that no crowd is ever sent to a site that has not asked for one.
    announce(options)
    try:
        if options.scenario == "midnight":
            site = Site.over_tls(fleet.url)
            return run_midnight(options, site, site, fleet)
        return run_locust(options, for_locust, fleet.url, {**os.environ, **fleet.environment})
    finally:
        if options.keep:
            print(f"The sale and its buyers are kept. To delete them: {COMMAND} load --fleet {fleet.url} --clear")
        else:
            print("Deleting the sale and its buyers. If that fails, run this again with --clear.", flush=True)
            fleet.clear()


def announce(options: argparse.Namespace) -> None:
    print(f"Scenario {options.scenario}: {SCENARIOS[options.scenario].summary} …", flush=True)


def main(arguments: list[str]) -> int:
    options, for_locust = parser().parse_known_args(arguments)
    options.html = options.html.resolve()
    if options.scenario == "midnight" and (for_locust or options.web):
        parser().error("Locust does not play midnight, so it takes none of Locust's options. Try --scenario queue")
    if (options.keep or options.clear) and options.fleet is None:
        parser().error("--keep and --clear need --fleet")
    allow_open_files(65536)  # Each shopper keeps a connection open.

    if options.fleet is None:
        status = load_local_shop(options, for_locust)
    else:
        key = os.environ.get("STAGING_KEY") or env_file.read().get("STAGING_KEY", "")
        fleet = Fleet(options.fleet.lower().rstrip("/"), key.strip())
        if options.clear:
            fleet.clear(every_run=True)
            print("Every load test's sale and buyers are deleted.")
            return 0
        status = load_fleet(options, for_locust, fleet)
    print(f"Report: {options.html}")
    print("FAILED" if status else "Passed: no request failed and the audit is clean.")
    return status


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except (DevError, FleetError) as error:
        sys.exit(f"dev: {error}")
