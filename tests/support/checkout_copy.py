"""A copy of the project to change, which runs on this checkout's installation."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from deploy.local.places import ROOT


def project_files():
    """All that git does not ignore. It asks an empty repository, since this folder may be none."""
    with tempfile.TemporaryDirectory() as empty:
        subprocess.run(["git", "init", "--quiet", "--bare", empty], check=True)
        command = ["git", f"--git-dir={empty}", "--work-tree=.", "ls-files", "-z", "--others", "--exclude-standard"]
        names = subprocess.check_output(command, cwd=ROOT, text=True).split("\0")
    return [Path(name) for name in names if (ROOT / name).is_file()]


def copy_checkout(folder):
    for file in project_files():
        (folder / file.parent).mkdir(parents=True, exist_ok=True)
        shutil.copy2(ROOT / file, folder / file)
    (folder / ".local").symlink_to(ROOT / ".local")
    return folder


def outside_git():
    """The environment without the variables of a git hook, which would lead back to this checkout."""
    return {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}


def committed_copy(folder):
    copy = copy_checkout(folder)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for step in (["init", "--quiet"], ["add", "."], ["commit", "--quiet", "--no-verify", "--message=All"]):
        subprocess.run([*git, *step], cwd=copy, env=outside_git(), check=True)
    return copy
