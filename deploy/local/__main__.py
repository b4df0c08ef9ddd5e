"""The `./dev` command line."""

import argparse
import signal
import sys
from collections.abc import Callable
from functools import partial
from types import FrameType

from . import commands
from .errors import DevError

# These hand all their arguments to another program, `--help` included.
PASS_THROUGH: dict[str, tuple[Callable[[list[str]], int], str]] = {
    "manage": (commands.manage, "run manage.py with the stack's settings"),
    "test": (commands.test, "start servers of its own and run pytest"),
    "load": (partial(commands.run_module, "loadtests.load"), "aim Locust at the running shop, then audit it"),
    "bench": (partial(commands.run_module, "loadtests.bench"), "run a benchmark on a stack of its own"),
}


def parser() -> argparse.ArgumentParser:
    root = argparse.ArgumentParser(
        prog="./dev",
        description="Run, test and measure the shop with no Docker. Everything is installed under .local/.",
        epilog="PORT (8000) and DATA_DIR (.local/data) choose the stack. Other settings are in .env.example.",
    )
    subcommands = root.add_subparsers(required=True, metavar="COMMAND")

    def add(name: str, run: Callable[..., int], summary: str) -> argparse.ArgumentParser:
        command = subcommands.add_parser(name, help=summary, description=summary)
        command.set_defaults(run=run)
        return command

    up = add("up", commands.up, "start the shop with a demo sale")
    up.add_argument("-d", "--detach", action="store_true", help="return once it is ready")
    add("down", commands.down, "stop the shop and keep its data")
    add("ps", commands.ps, "list the processes").add_argument("--json", action="store_true", dest="as_json")
    for action in ("stop", "start", "restart"):
        command = add(action, partial(commands.control, action), f"{action} the named processes")
        command.add_argument("names", nargs="+", metavar="NAME")
    for name, (run, summary) in PASS_THROUGH.items():
        add(name, run, summary)
    add("lint", commands.lint, "check style, types and the direction of imports")
    add("pin", commands.pin, "write the requirements files from pyproject.toml")
    return root


def interrupt_once(number: int, frame: FrameType | None) -> None:
    """A second Ctrl-C must not cut the clean-up short."""
    for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(each, signal.SIG_IGN)
    raise KeyboardInterrupt


def main(arguments: list[str]) -> int:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, interrupt_once)
    try:
        if arguments and arguments[0] in PASS_THROUGH:
            return PASS_THROUGH[arguments[0]][0](arguments[1:])
        options = vars(parser().parse_args(arguments or ["--help"]))
        return int(options.pop("run")(**options))
    except DevError as error:
        print(f"dev: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
