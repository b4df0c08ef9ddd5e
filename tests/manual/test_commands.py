"""docs/commands.md has every command and option, and none that does not exist."""

import argparse
import ast

import pytest
from django.core.management import BaseCommand, get_commands, load_command_class

from config.env import ROOT
from deploy.local import command_line
from loadtests import load
from loadtests.bench.__main__ import BENCHMARKS
from loadtests.drills import __main__ as drills
from loadtests.lab.__main__ import LABS
from loadtests.marathon import __main__ as marathon
from loadtests.scenarios import SCENARIOS
from loadtests.upgrade import __main__ as upgrade
from tests.manual.pages import code, page, text

PAGE = page("docs/commands.md")
LOAD_TESTING = page("docs/load-testing.md")


def documented(first_column, under):
    """Each command's flags."""
    return {
        text(row[first_column]).split()[0]: {word for word in " ".join(code(row["options"])).split() if word[0] == "-"}
        for row in PAGE.rows(first_column, under=under)
    }


def flags(parser):
    return {flag for action in parser._actions for flag in action.option_strings} - {"-h", "--help"}


def flags_in_source(benchmark):
    """Read and not imported, since a benchmark may set Django up or bring Locust, which patches the whole process."""
    module = ROOT / "loadtests" / "bench" / benchmark
    paths = module.rglob("*.py") if module.is_dir() else [module.with_suffix(".py")]
    return {
        argument.value
        for path in paths
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "add_argument"
        for argument in node.args
        if argument.value.startswith("-")
    }


def test_the_page_has_the_commands_of_dev_with_their_flags():
    [commands] = (each for each in command_line.parser()._actions if isinstance(each, argparse._SubParsersAction))
    parsers = commands.choices | {"load": load.parser(), "drill": drills.parser()}
    assert documented("command", "./dev") == {name: flags(parser) for name, parser in parsers.items()}


def test_the_page_has_the_benchmarks_with_their_flags():
    assert documented("benchmark", "Benchmarks") == {name: flags_in_source(name) for name in BENCHMARKS}


def test_the_page_has_our_management_commands_with_their_flags():
    djangos = flags(BaseCommand().create_parser("manage.py", "any"))
    ours = {
        name: flags(load_command_class(app, name).create_parser("manage.py", name)) - djangos
        for name, app in get_commands().items()
        if (ROOT / app.replace(".", "/")).is_dir()
    }
    assert documented("command", "manage.py") == ours


@pytest.mark.parametrize(
    ("column", "real"),
    [("drill", drills.DRILLS), ("lab", LABS), ("--without", drills.GUARDS | marathon.GUARDS | upgrade.CONTROLS)],
)
def test_each_drill_lab_and_guard_is_explained(column, real):
    assert {text(row[column]) for row in LOAD_TESTING.rows(column)} == real.keys()


def test_each_scenario_is_explained_with_its_size():
    sizes = {
        code(row["--scenario"])[0]: [int(text(row[column]).replace(",", "")) for column in ("units", "buyers")]
        for row in LOAD_TESTING.rows("--scenario")
    }
    assert sizes == {name: [scenario.stock, scenario.buyers] for name, scenario in SCENARIOS.items()}
