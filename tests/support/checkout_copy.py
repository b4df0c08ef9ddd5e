"""A copy of the project to change, which runs on this checkout's installation."""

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
