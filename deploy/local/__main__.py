"""`./dev`, once everything is installed."""

import sys
from collections.abc import Callable
from functools import partial

from . import command_line, commands, interrupts, reloading, upkeep
from .errors import DevError

COMMANDS: dict[str, Callable[..., int]] = {
    "up": commands.up,
    "down": commands.down,
    "reset": commands.reset,
    "logs": commands.logs,
    "ps": commands.ps,
    **{action: partial(commands.control, action) for action in ("stop", "start", "restart")},
    "reload": reloading.reload,
    "debug": commands.debug,
    "env": commands.env,
    "manage": commands.manage,
    "test": upkeep.test,
    # shop-only: begin
    "load": partial(commands.run_module, "loadtests.load"),
    "bench": partial(commands.run_module, "loadtests.bench"),
    "drill": partial(commands.run_module, "loadtests.drills"),
    "lab": partial(commands.run_module, "loadtests.lab"),
    # shop-only: end
    "lint": upkeep.lint,
    "check-containers": partial(commands.run_module, "deploy.rehearsal", []),
    "pin": upkeep.pin,
}


def main(arguments: list[str]) -> int:
    interrupts.listen()
    try:
        command, options = command_line.parse(arguments)
        return COMMANDS[command](**options)
    except DevError as error:
        print(f"dev: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
