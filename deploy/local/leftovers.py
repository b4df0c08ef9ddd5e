"""Processes that outlived their supervisor."""

import contextlib
import time
from collections.abc import Iterable
from pathlib import Path

import psutil


def end(pid_files: Iterable[Path]) -> None:
    """Kill the programs that wrote these files, with their workers. Every server here survives a crash."""
    found = []
    for pid_file in pid_files:
        with contextlib.suppress(OSError, ValueError, psutil.Error):
            process = psutil.Process(int(pid_file.read_text()))
            if process.create_time() <= pid_file.stat().st_mtime + 1:  # A younger one only has the same number.
                found += [process, *process.children(recursive=True)]
        pid_file.unlink(missing_ok=True)
    for process in found:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()
    wait_until_gone(found)
    psutil.wait_procs(found, timeout=5)  # Until init has reaped it, PostgreSQL takes its old self for a rival.


def wait_until_gone(processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.05)
