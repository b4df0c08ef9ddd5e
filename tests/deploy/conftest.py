import contextlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from deploy.local import lifecycle, postgres
from deploy.local.ports import free_port
from deploy.local.stack import Stack

from .terminal import Dev


@contextlib.contextmanager
def awkward_dev():
    """Its data is in a folder with a space, a % and a # in its name, which only the owner can enter."""
    with tempfile.TemporaryDirectory(prefix=f"{lifecycle.temporary_prefix()}100% #1 shop ") as folder:
        as_nobody = [sys.executable, postgres.AS_NOBODY, "namespace", sys.executable, "-V"]
        if os.geteuid() == 0 and subprocess.run(as_nobody, capture_output=True).returncode:
            Path(folder).chmod(0o711)  # Root with no user namespaces, as in a container, is told to do this.
        try:
            yield Dev(Path(folder).resolve())
        finally:
            lifecycle.down(Stack.at(Path(folder)))


@pytest.fixture
def dev():
    with awkward_dev() as dev:
        yield dev


@pytest.fixture(scope="module")
def running():
    """A whole stack, side by side with the servers of `./dev test`, for a user whose shell names a proxy."""
    with awkward_dev() as dev:
        dev.environment["http_proxy"] = f"http://127.0.0.1:{free_port()}"
        dev("up", "--detach", DRAIN_SECONDS="0")
        yield dev
