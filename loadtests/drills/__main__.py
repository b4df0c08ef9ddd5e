"""`./dev drill [NAME…] [options]`."""

import argparse
import random
import sys

from deploy.local.errors import DevError
from deploy.local.places import COMMAND
from deploy.local.stack import user_settings
from loadtests.management import STRATEGIES
from loadtests.marathon import __main__ as marathon
from loadtests.upgrade import __main__ as upgrade

from .catalogue import DRILLS, GUARDS
from .result import table
from .running import run

LONG_DRILLS = {"marathon": marathon.main, "upgrade": upgrade.main}


def parser() -> argparse.ArgumentParser:
    drills = "\n".join(f"  {name:<19}{drill.summary}" for name, drill in DRILLS.items())
    options = argparse.ArgumentParser(
        prog=f"{COMMAND} drill",
        description=f"Start a shop, break one thing in the middle of a sale, and audit it. The drills:\n\n{drills}",
        epilog="`marathon` runs many sales under random faults, and `upgrade` moves a running shop from the last "
        "release to this code.\nEach has its own --help.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    options.add_argument("names", nargs="*", metavar="NAME", help="all of them, if none is named")
    options.add_argument("--strategy", choices=[*STRATEGIES, "all"], help="CHECKOUT_STRATEGY, if not given")
    options.add_argument("--seed", type=int, default=random.randrange(10_000), help="repeats a run's random choices")
    options.add_argument("--without", choices=GUARDS, help="take a guard away, to see a drill fail")
    return options


def main(arguments: list[str]) -> int:
    if arguments and arguments[0] in LONG_DRILLS:
        return LONG_DRILLS[arguments[0]](arguments[1:])
    options = parser().parse_args(arguments)
    if unknown := [name for name in options.names if name not in DRILLS]:
        raise DevError(f"there is no drill named {unknown[0]!r}. Choose from: {', '.join(DRILLS)}.")
    usual = user_settings().get("CHECKOUT_STRATEGY", "atomic")

    results = []
    for drill in (DRILLS[name] for name in options.names or DRILLS):
        every = STRATEGIES if drill.touches_stock else [usual]
        for strategy in every if options.strategy == "all" else [options.strategy or usual]:
            settings = {"CHECKOUT_STRATEGY": strategy, **GUARDS.get(options.without, {})}
            print(f"\n{drill.name}, {settings['CHECKOUT_STRATEGY']}, seed {options.seed}\n{drill.summary}", flush=True)
            results.append(run(drill, seed=options.seed, settings=settings))
            print(*results[-1].lines(), sep="\n", flush=True)
    print("", *table(results), sep="\n")
    return 0 if all(result.passed for result in results) else 1


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except DevError as error:
        sys.exit(f"dev: {error}")
