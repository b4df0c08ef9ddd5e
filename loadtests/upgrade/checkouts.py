"""Two releases, each in a folder of its own with its own libraries."""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from deploy.local import lifecycle
from deploy.local.errors import DevError
from deploy.local.places import CACHE, ROOT
from deploy.local.stack import user_settings

RELEASE, COMMIT = "0.1.0", "629d026"


@dataclass(frozen=True)
class Checkout:
    folder: Path

    def dev(self, *arguments: str, **settings: str) -> str:
        """Its own `./dev`, with none of the user's settings, which are for their own shop."""
        theirs = {*user_settings(), "PYTHONPATH", "DJANGO_SETTINGS_MODULE"}
        environment = {name: value for name, value in os.environ.items() if name not in theirs}
        environment |= {"ENV_FILE": os.devnull, **settings}
        command = [sys.executable, str(self.folder / "dev"), *arguments]
        result = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True)
        if result.returncode:
            raise DevError(f"`./dev {' '.join(arguments)}` failed in {self.folder}:\n{result.stderr.strip()[-2000:]}")
        return result.stdout


@contextmanager
def last_release() -> Iterator[Checkout]:
    files = archive(ROOT, COMMIT)
    with tempfile.TemporaryDirectory(prefix=lifecycle.temporary_prefix()) as name:
        (folder := Path(name)).chmod(0o711)  # PostgreSQL may run as another user.
        with tarfile.open(fileobj=io.BytesIO(files)) as tar:
            tar.extractall(folder, filter="data")
        (folder / ".local").mkdir()
        CACHE.mkdir(parents=True, exist_ok=True)
        (folder / ".local" / "cache").symlink_to(CACHE)
        print(f"Installing {RELEASE} …", flush=True)
        (checkout := Checkout(folder)).dev("ps")  # Any command installs first.
        yield checkout


def archive(repository: Path, commit: str) -> bytes:
    try:
        command = ["git", f"--git-dir={repository / '.git'}", "archive", commit]
        return subprocess.run(command, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        raise DevError(
            f"this drill starts from commit {commit}, and git does not find it in {repository}. "
            "Run it in a clone with the whole history: in a shallow one, run `git fetch --unshallow` first."
        ) from None
