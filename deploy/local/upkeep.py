"""The `./dev` commands that work on the source. Each returns the exit status."""

import os
import re
import subprocess

from . import application
from .commands import run_module
from .install import REQUIREMENTS, UV, UV_SETTINGS
from .places import ROOT
from .stack import Stack


def test(arguments: list[str]) -> int:
    """tests/settings.py starts the servers."""
    # Named, or pytest would look for it only above the files that it is given.
    return run_module("pytest", [f"--config-file={ROOT / 'pyproject.toml'}", *arguments])


def lint(*, fix: bool) -> int:
    environment = application.environment(Stack.from_environment())
    mending = [["ruff", "check", "--fix-only", ".", "dev"], ["ruff", "format", ".", "dev"]] if fix else []
    checks = [
        ["ruff", "check", ".", "dev"],
        ["ruff", "format", "--check", ".", "dev"],
        ["mypy"],
        ["lint-imports", "--no-logo"],
    ]
    return _run_all(mending + checks, environment)


def pin(*, upgrade: list[str] | None) -> int:
    """A pin stays as it is unless it is upgraded, or has left its range."""
    newest = ["--upgrade"] if upgrade == [] else [f"--upgrade-package={name}" for name in upgrade or ()]
    compile_ = [str(UV), "pip", "compile", "--quiet", "--universal", "--python-version=3.12", *newest]
    environment = {**os.environ, **UV_SETTINGS, "UV_CUSTOM_COMPILE_COMMAND": "./dev pin"}
    shop = ["--group=shop", "--output-file=requirements.txt"]
    tools = ["--group=dev", "--constraints=requirements.txt", "--no-annotate", "--output-file=requirements-dev.txt"]
    before = _pins()
    status = _run_all([compile_ + shop, compile_ + tools], environment)
    print(*sorted(_pins() - before) or ["No new pins."], sep="\n")
    return status


def _run_all(commands: list[list[str]], environment: dict[str, str]) -> int:
    """The worst status. That of a command which was killed is negative."""
    return max(abs(subprocess.run(command, cwd=ROOT, env=environment).returncode) for command in commands)


def _pins() -> set[str]:
    return {pin for file in REQUIREMENTS for pin in re.findall(r"(?m)^\S+==\S+", file.read_text())}
