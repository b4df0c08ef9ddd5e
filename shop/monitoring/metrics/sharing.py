"""The folder in which a node's workers keep their counts, for prometheus_client's multiprocess mode."""

import atexit
import contextlib
import fcntl
import os
import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings

PREFIX = "doorbuster-metrics-"


@cache  # A reload reads Gunicorn's configuration again.
def share_between_workers() -> None:
    """Call it at the top of Gunicorn's configuration."""
    if apps.ready:  # The configuration is only being read, as by a test.
        return
    if "prometheus_client" in sys.modules:
        raise RuntimeError(
            "Call share_between_workers() before importing prometheus_client, which picks its mode once."
        )
    root = Path("/dev/shm" if os.access("/dev/shm", os.W_OK) else tempfile.gettempdir())
    remove_abandoned(root)
    draft = Path(tempfile.mkdtemp(prefix=f".{PREFIX}{os.getpid()}-", dir=root))  # Hidden until it is locked.
    fcntl.flock(os.open(draft, os.O_RDONLY), fcntl.LOCK_SH)  # Held until the master and its workers have ended.
    folder = draft.rename(root / draft.name.removeprefix("."))
    os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(folder)
    atexit.register(_remove_own, folder, os.getpid())


def share_between_celery_processes(**kwargs: Any) -> None:
    """For Celery's `import_modules` signal. Connect it before the app is made, whose own receiver loads the code."""
    if settings.WORKER_METRICS_ADDRESS:
        share_between_workers()


def child_exit(arbiter: Any, worker: Any) -> None:
    """Gunicorn's hook. A dead worker's gauges go, and its counts stay."""
    from prometheus_client.multiprocess import mark_process_dead  # Not before the folder is set.

    mark_process_dead(worker.pid)


def remove_abandoned(root: Path) -> None:
    """The folders of nodes that were killed."""
    for folder in root.glob(f"{PREFIX}*"):
        with contextlib.suppress(OSError):  # In use, another user's, or gone already.
            descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                shutil.rmtree(folder)
            finally:
                os.close(descriptor)


def _remove_own(folder: Path, master: int) -> None:
    if os.getpid() == master:  # Workers inherit what is to be done at exit.
        shutil.rmtree(folder, ignore_errors=True)
