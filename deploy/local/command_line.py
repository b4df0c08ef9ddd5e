"""The commands of `./dev`, and their options."""

import argparse
from typing import Any

# These hand all their arguments to another program, `--help` included.
PASS_THROUGH = {
    "manage": "run manage.py with the stack's settings",
    "test": "start servers of its own and run pytest",
    "load": "aim Locust at the running shop, then audit it",
    "bench": "run a benchmark on a stack of its own",
    "drill": "break one thing in the middle of a sale, and audit it",
    "lab": "short demonstrations of why the shop is built as it is",
}


def parse(arguments: list[str]) -> tuple[str, dict[str, Any]]:
    """The command's name, and the keyword arguments of its function."""
    if arguments and arguments[0] in PASS_THROUGH:
        return arguments[0], {"arguments": arguments[1:]}
    options = vars(_parser().parse_args(arguments or ["--help"]))
    return options.pop("command"), options


def _parser() -> argparse.ArgumentParser:
    root = argparse.ArgumentParser(
        prog="./dev",
        description="Run, test and measure the shop with no Docker. Everything is installed under .local/.",
        epilog="PORT (8000) and DATA_DIR (.local/data) choose the stack. Other settings are in .env.example.",
    )
    commands = root.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    up = add("up", "start the shop with a demo sale")
    up.add_argument("-d", "--detach", action="store_true", help="return once it is ready")
    add("down", "stop the shop and keep its data")
    add("ps", "list the processes").add_argument("--json", action="store_true", dest="as_json")
    for action in ("stop", "start", "restart"):
        add(action, f"{action} the named processes").add_argument("names", nargs="+", metavar="NAME")
    reload = add("reload", "load new code with no failed request")
    reload.add_argument("names", nargs="*", metavar="NAME", help="the default is every node, worker and beat")
    for name, summary in PASS_THROUGH.items():
        add(name, summary)
    add("lint", "check style, types and the direction of imports")
    add("check-containers", "build the Dockerfile and run docker-compose.yml, with no Docker")
    add("pin", "write the requirements files from pyproject.toml")
    return root
