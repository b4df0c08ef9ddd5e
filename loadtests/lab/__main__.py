"""`./dev lab [NAME…]`."""

import argparse
import sys

from deploy.local.errors import DevError
from deploy.local.places import COMMAND

from .cron import lab as cron
from .double_spend import lab as double_spend
from .sessions import lab as sessions
from .workers import lab as workers

LABS = {"workers": workers, "sessions": sessions, "double-spend": double_spend, "cron": cron}


def main(arguments: list[str]) -> int:
    listing = "\n".join(f"  {name:<14}{lab.__doc__}" for name, lab in LABS.items())
    parser = argparse.ArgumentParser(
        prog=f"{COMMAND} lab",
        description=f"Short demonstrations on real processes:\n\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="all of them, if none is named")
    names = parser.parse_args(arguments).names or list(LABS)
    if unknown := [name for name in names if name not in LABS]:
        raise DevError(f"there is no lab named {unknown[0]!r}. Choose from: {', '.join(LABS)}.")

    failed = []
    for name in names:
        print(f"\n{name}: {LABS[name].__doc__}", flush=True)
        if not LABS[name].run():
            failed.append(name)
            print("FAILED: the shop's own way went wrong, or the wrong way did not.")
    return int(bool(failed))


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except DevError as error:
        sys.exit(f"dev: {error}")
