"""`launch.py FILE`: become the program that the file describes.

The supervisor reads its configuration once. Going through a file lets a restart bring new settings.
"""

import contextlib
import json
import os
import signal
import sys
from pathlib import Path


def end_orphans(pid_file: Path) -> None:
    """A master that was killed leaves its workers behind, still holding the port."""
    with contextlib.suppress(FileNotFoundError, ValueError, ProcessLookupError):
        group = int(pid_file.read_text())
        try:
            os.kill(group, 0)  # If it answers, the number now belongs to someone else.
        except ProcessLookupError:
            os.killpg(group, signal.SIGKILL)
        except PermissionError:
            pass


if __name__ == "__main__":
    path = Path(sys.argv[1])
    program = json.loads(path.read_text())
    end_orphans(path.with_suffix(".pid"))
    path.with_suffix(".pid").write_text(str(os.getpid()))
    os.chdir(program["directory"])
    os.execve(program["command"][0], program["command"], os.environ | program["environment"])
