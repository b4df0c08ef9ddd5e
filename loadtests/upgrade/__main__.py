"""`./dev drill upgrade [options]`."""

import argparse
import sys

from deploy.local.errors import DevError
from deploy.local.places import COMMAND

from . import checkouts
from .running import run
from .steps import WAYS

CONTROLS = {"queue-pause": "rolling", "redis-data": "stopped"}  # Each with the way that it is tried on.


def parser() -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(
        prog=f"{COMMAND} drill upgrade",
        description=f"Sell on {checkouts.RELEASE}, upgrade to this code in the middle, and restore the old backup.",
    )
    choice = options.add_mutually_exclusive_group()
    choice.add_argument("--way", choices=WAYS, help="of docs/upgrading.md; both, if not given")
    choice.add_argument("--without", choices=CONTROLS, help="leave something out, to see the drill fail")
    return options


def main(arguments: list[str]) -> int:
    options = parser().parse_args(arguments)
    chosen, passed = CONTROLS.get(options.without, options.way), True
    with checkouts.last_release() as old:
        for way in [chosen] if chosen else WAYS:
            print(f"\nupgrade from {checkouts.RELEASE}, {way}", flush=True)
            passed &= run(old, way=way, without=options.without)
    return 0 if passed else 1


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except DevError as error:
        sys.exit(f"dev: {error}")
