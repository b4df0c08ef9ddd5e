"""A handful of sales, and the controls. `./dev drill marathon` runs more."""

import ast
import sys

import pytest

from deploy.local.places import ROOT

from .test_drills import drill


@pytest.mark.timeout(600)
def test_a_handful_of_sales_add_up():
    result = drill("marathon", "--sales=8", "--seed=1")
    assert (result.returncode, "Nothing is wrong." in result.stdout) == (0, True), result.stdout + result.stderr


@pytest.mark.timeout(600)
@pytest.mark.parametrize(
    ("guard", "finding"),
    [
        ("stock-lock", "oversold"),
        pytest.param("exact-total", "wrong total", marks=pytest.mark.long),
        pytest.param("line-order", "overtaken", marks=pytest.mark.long),
    ],
)
def test_it_fails_without_a_guard(guard, finding):
    result = drill("marathon", "--sales=12", "--seed=1", f"--without={guard}")
    assert (result.returncode, f"FAILED: {finding}" in result.stdout) == (1, True), result.stdout + result.stderr


def test_the_checker_imports_only_the_standard_library():
    imported = set()
    for file in (ROOT / "loadtests/marathon/checker").glob("*.py"):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.level != 1:
                imported.add("." * node.level + (node.module or ""))
    assert imported
    assert {name.partition(".")[0] for name in imported} <= sys.stdlib_module_names
