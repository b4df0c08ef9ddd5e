"""The commands of `./dev`, and their options."""

import argparse
from typing import Any

from .places import COMMAND, LOCAL

# These hand all their arguments to another program, `--help` included.
PASS_THROUGH = {
    "manage": "run manage.py with the shop's settings",
    "test": "start servers of its own and run pytest",
    # shop-only: begin
    "load": "aim Locust at the shop, then audit it",
    "bench": "run a benchmark on a shop of its own",
    "drill": "break one thing in the middle of a sale, and audit it",
    "lab": "short demonstrations of why the shop is built as it is",
    # shop-only: end
}

DESCRIPTION = f"""Run, test and measure the shop with no Docker. The first command installs
Python, the servers and the libraries in {LOCAL}"""
EPILOG = f"""examples:
  {COMMAND} up --watch
  {COMMAND} logs --follow worker
  {COMMAND} manage check_jobs
  WEB_CONCURRENCY=4 PORT=8001 DATA_DIR=/tmp/second {COMMAND} up

Settings come from the environment or .env; .env.example lists them.
{COMMAND} COMMAND --help gives a command's options."""


def parse(arguments: list[str]) -> tuple[str, dict[str, Any]]:
    """The command's name, and the keyword arguments of its function."""
    if arguments and arguments[0] in PASS_THROUGH:
        return arguments[0], {"arguments": arguments[1:]}
    options = vars(parser().parse_args(arguments or ["--help"]))
    return options.pop("command"), options


def parser() -> argparse.ArgumentParser:
    root = argparse.ArgumentParser(
        prog=COMMAND, description=DESCRIPTION, epilog=EPILOG, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = root.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    up = add("up", "start the shop with a demo sale")
    up.add_argument("-d", "--detach", action="store_true", help="return once it is ready")
    up.add_argument("-w", "--watch", action="store_true", help="reload when a file is saved, and show debug pages")
    add("down", "stop the shop and keep its data")
    reset = add("reset", "stop the shop and erase its data, after asking")
    reset.add_argument("-y", "--yes", action="store_true", help="do not ask")
    add("ps", "list the processes").add_argument("--json", action="store_true", dest="as_json", help="for a program")
    logs = add("logs", "show the end of the processes' logs")
    logs.add_argument("names", nargs="*", metavar="NAME", help="the default is the shop's own; access is NGINX's")
    logs.add_argument("-f", "--follow", action="store_true", help="go on until Ctrl-C")
    logs.add_argument("-n", "--lines", type=int, default=20, metavar="N", help="of each log (%(default)s)")
    for action in ("stop", "start", "restart"):
        control = add(action, f"{action} the named processes")
        control.add_argument("names", nargs="+", metavar="NAME", help="as ps lists them")
    reload = add("reload", "load new code with no failed request")
    reload.add_argument("names", nargs="*", metavar="NAME", help="the default is every node, worker and beat")
    add("debug", "in watch mode, give this terminal to each breakpoint()")
    add("env", "print the running shop's settings as NAME=value lines")
    for name, summary in PASS_THROUGH.items():
        add(name, summary)
    lint = add("lint", "check style, types and the direction of imports")
    lint.add_argument("--fix", action="store_true", help="first mend what ruff can")
    add("check-containers", "build the Dockerfile and run docker-compose.yml, with no Docker")
    pin = add("pin", "write the requirements files from pyproject.toml")
    pin.add_argument("--upgrade", nargs="*", metavar="NAME", help="take the newest releases of these, or of all")
    return root
