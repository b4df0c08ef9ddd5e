"""The folder in which a node's workers keep their counts.

prometheus_client would name its files by pid, and so add some for every worker that ever ran. Here a worker takes
the lowest free slot, and counts on from where the last one in it stopped. A slot or a folder is in use while it is
locked, which the kernel undoes however its holder ends.
"""

import atexit
import contextlib
import fcntl
import os
import shutil
import tempfile
from pathlib import Path

from django.apps import apps
from prometheus_client import REGISTRY, CollectorRegistry, multiprocess, values

PREFIX = "doorbuster-metrics-"

_folder: Path | None = None
_slot: tuple[str, int] | None = None  # Its name, and the descriptor that holds it.


def share_between_workers() -> None:
    """Call it in Gunicorn's master, before any metric is declared."""
    global _folder
    if _folder or apps.ready:  # With Django set up, the configuration is only being read, as by a test.
        return
    root = Path("/dev/shm" if os.access("/dev/shm", os.W_OK) else tempfile.gettempdir())
    _remove_abandoned(root)
    _folder = _folder_before_reload(root) or _new_folder(root)
    os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(_folder)
    values.ValueClass = values.MultiProcessValue(_own_slot)
    os.register_at_fork(after_in_child=_leave_slot_to_parent)
    atexit.register(_remove_own, _folder, os.getpid())


def registry_of_node() -> CollectorRegistry:
    if not _folder:  # One process: a test, or runserver.
        return REGISTRY
    for slot in _folder.glob("slot*"):
        if (descriptor := _lock(slot)) is not None:
            multiprocess.mark_process_dead(slot.name, str(_folder))
            os.close(descriptor)
    registry = CollectorRegistry()
    multiprocess.MultiProcessCollector(registry, str(_folder))
    return registry


def _own_slot() -> str:
    global _slot
    _slot = _slot or _take_slot()
    return _slot[0]


def _take_slot() -> tuple[str, int]:
    assert _folder
    number = 0
    while True:
        (slot := _folder / f"slot{number}").touch()
        if (descriptor := _lock(slot)) is not None:
            multiprocess.mark_process_dead(slot.name, str(_folder))  # The last holder's gauges go. Its counts stay.
            return slot.name, descriptor
        number += 1


def _leave_slot_to_parent() -> None:
    global _slot
    if _slot:
        os.close(_slot[1])
    _slot = None


def _own_prefix() -> str:
    """Containers that share the root may have the same pids, but not in the same namespace."""
    namespace = Path("/proc/self/ns/pid")
    return f"{PREFIX}{namespace.stat().st_ino if namespace.exists() else 0}-{os.getpid()}-"


def _folder_before_reload(root: Path) -> Path | None:
    """A reload starts the master afresh under the same pid, while the old workers keep the folder locked."""
    for folder in root.glob(f"{_own_prefix()}*"):
        if folder.lstat().st_uid == os.geteuid():
            return _hold(folder)
    return None


def _new_folder(root: Path) -> Path:
    draft = Path(tempfile.mkdtemp(prefix=f".{_own_prefix()}", dir=root))  # Hidden from other nodes until it is locked.
    return _hold(draft).rename(root / draft.name.removeprefix("."))


def _hold(folder: Path) -> Path:
    fcntl.flock(os.open(folder, os.O_RDONLY), fcntl.LOCK_SH)  # Never closed, so that the workers hold it too.
    return folder


def _remove_abandoned(root: Path) -> None:
    for folder in root.glob(f"{PREFIX}*"):
        with contextlib.suppress(OSError):  # Another user's, or another node was quicker.
            if folder.is_dir() and (descriptor := _lock(folder)) is not None:
                shutil.rmtree(folder, ignore_errors=True)
                os.close(descriptor)


def _remove_own(folder: Path, master: int) -> None:
    if os.getpid() == master:  # Workers inherit what is to be done at exit.
        shutil.rmtree(folder, ignore_errors=True)


def _lock(path: Path) -> int | None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        return None
    return descriptor
