"""The `doorbuster` command of an installed package, which holds the whole project as a folder."""

import os
import shutil
import sys
from pathlib import Path

from .places import CACHE, LOCAL, ROOT

WRITE_BESIDE_THE_CODE = {"test", "lint", "check-containers"}


def main() -> None:
    arguments, project = sys.argv[1:], ROOT
    if arguments[:1] == ["pin"]:
        sys.exit("doorbuster: pin changes the project's files. Clone it, and run ./dev pin there.")
    if WRITE_BESIDE_THE_CODE.intersection(arguments[:1]):
        project = _fresh_copy()
    os.environ.setdefault("ENV_FILE", str(Path.cwd() / ".env"))
    os.environ["PYTHONPYCACHEPREFIX"] = str(CACHE / "bytecode")
    os.execv(sys.executable, [sys.executable, "-B", str(project / "dev"), *arguments])


def _fresh_copy() -> Path:
    copy = LOCAL / "source"
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns("__pycache__"))
    (copy / ".local").symlink_to(LOCAL)
    return copy
