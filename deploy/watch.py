"""`python -m deploy.watch COMMAND…`: run it, and start it afresh whenever the code changes."""

import contextlib
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import psutil
import watchfiles

ROOT = Path(__file__).resolve().parent.parent
NOT_RUN_BY_THE_SHOP = {"deploy", "tests", "node_modules"}
NOT_RUN_BY_THE_SHOP.add("loadtests")  # shop-only
TESTS = ("conftest.py", "tests.py", "test_*.py")
# With DEBUG on, templates and static files are read anew for each request.
CODE = watchfiles.PythonFilter(extra_extensions=(".lua", ".sql", ".mo"))
LOOK_EVERY_MS = 500
STOP_SECONDS = 5


def folders() -> list[Path]:
    """Those with code in them. To watch the whole checkout would be to watch the libraries and the databases."""
    return [
        folder
        for folder in sorted(ROOT.glob("[!.]*/"))
        if folder.name not in NOT_RUN_BY_THE_SHOP
        and not (folder / "pyvenv.cfg").exists()
        and any(any(folder.glob(pattern)) for pattern in ("*.py", "*/*.py", "*/LC_MESSAGES"))
    ]


def top_level() -> tuple[list[Path], dict[Path, float]]:
    modules = {}
    for path in ROOT.glob("[!.]*.py"):
        with contextlib.suppress(FileNotFoundError):  # An editor is replacing it.
            modules[path] = 0 if is_test(path) else path.stat().st_mtime
    return folders(), modules


def is_test(path: Path) -> bool:
    return any(map(path.match, TESTS))


def saves() -> Iterator[bool]:
    """Twice a second, whether code has changed. A new app counts, and is watched from then on."""
    while True:
        before = top_level()
        changes = watchfiles.watch(
            *before[0],
            watch_filter=CODE,
            yield_on_timeout=True,
            rust_timeout=LOOK_EVERY_MS,
            ignore_permission_denied=True,
        )
        next(changes)  # Only now is it watching, so no save can fall between that and the start.
        yield True
        for found in changes:
            if top_level() != before:
                break
            yield any(not is_test(Path(path)) for _, path in found)
        changes.close()


def group() -> set[psutil.Process]:
    """It still has the workers of a master that has died."""
    members = set()
    for process in psutil.process_iter():
        with contextlib.suppress(OSError):
            if os.getpgid(process.pid) == os.getpid():
                members.add(process)
    return members


def stop(process: subprocess.Popen[bytes], *, spare: set[psutil.Process]) -> None:
    """With all its workers. One that is paused in a debugger ignores its master, and would keep the port."""
    process.send_signal(signal.SIGINT)
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(STOP_SECONDS)
    while left := [each for each in group() - spare if _kill(each)]:
        psutil.wait_procs(left, timeout=0.2)
    process.wait()


def _kill(process: psutil.Process) -> bool:
    """Whether it may still hold a port. Its main thread is a zombie before the others have ended."""
    try:
        process.kill()
        return bool(process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1)
    except psutil.Error:
        return False


def main(command: list[str]) -> None:
    if os.getpgrp() != os.getpid():
        os.setpgid(0, 0)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    os.environ.setdefault("PYTHONBREAKPOINT", "deploy.local.debugger.pause")
    os.environ.setdefault("GUNICORN_CMD_ARGS", "--timeout=0")  # Or a paused live node would be taken for hung.
    bystanders, process = group(), None
    try:
        for is_saved in saves():
            status = process.poll() if process else None
            if process and (is_saved or status is not None):
                stop(process, spare=bystanders)
                process = None
            if is_saved or (status is not None and status < 0):  # A signal is no fault of the code's.
                process = subprocess.Popen(command)
            elif status is not None:
                print(f"It ended with status {status}, and starts again when you save a file.", flush=True)
    except KeyboardInterrupt:
        pass
    finally:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)  # `./dev down` repeats its signal.
        if process:
            stop(process, spare=bystanders)


if __name__ == "__main__":
    main(sys.argv[1:])
