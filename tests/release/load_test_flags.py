"""Print the names and flags of `./dev load`, `bench`, `drill` and `lab`."""

import sys
from argparse import ArgumentParser
from contextlib import suppress
from importlib import import_module
from unittest.mock import patch

from loadtests import load
from loadtests.bench import __main__ as bench
from loadtests.drills import __main__ as drill
from loadtests.lab import __main__ as lab
from tests.release.flags import flags


def facts():
    benchmarks = {f"bench {name}": import_module(f"loadtests.bench.{name}") for name in bench.BENCHMARKS}
    for name, module in {"load": load, "drill": drill, "lab": lab, **benchmarks}.items():
        yield from flags(f"./dev {name}", _parser_of(module.main))
    yield from (f"./dev drill {name}" for name in drill.DRILLS)
    yield from (f"./dev lab {name}" for name in lab.LABS)


def _parser_of(main):
    """Most are built inside `main`, so ask for help and see which parser answers."""
    with patch.object(ArgumentParser, "print_help", autospec=True) as print_help, suppress(SystemExit):
        main(["--help"])
    return print_help.call_args.args[0]


if __name__ == "__main__":
    print(*facts(), sep="\n")
    assert "locust" not in sys.modules
