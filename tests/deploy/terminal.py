"""Run `./dev` as a user does."""

import contextlib
import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import psutil

from deploy.local.places import ROOT
from deploy.local.ports import free_port
from tests.support.patience import wait_until

# Takes its standard input for its terminal, as a shell's job does, so that Ctrl-C reaches all it starts.
IN_A_TERMINAL = [sys.executable, "-c", "import os, sys; os.login_tty(0); os.execv(sys.argv[1], sys.argv[1:])"]


class Dev:
    def __init__(self, data: Path, checkout: Path = ROOT):
        self.data, self.script, self.port = data, checkout / "dev", free_port()
        self.url = f"http://localhost:{self.port}"
        self.environment = {
            "PATH": os.environ["PATH"],
            "ENV_FILE": os.devnull,
            "DATA_DIR": str(data),
            "PORT": str(self.port),
            "WEB_CONCURRENCY": "1",
            "WORKER_CONCURRENCY": "1",
        }

    def attempt(self, *arguments, typed="", **settings):
        environment = self.environment | settings
        return subprocess.run([self.script, *arguments], env=environment, input=typed, capture_output=True, text=True)

    def __call__(self, *arguments, **settings):
        result = self.attempt(*arguments, **settings)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def ps(self):
        return {row["name"]: row for row in json.loads(self("ps", "--json"))}

    def processes(self):
        """Whatever was started with our DATA_DIR or works in it, and their children."""
        found = set()
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error):
                signs = [process.cwd(), *process.cmdline(), process.environ().get("DATA_DIR", "")]
                if any(str(self.data) in sign for sign in signs):
                    found |= {process, *process.children(recursive=True)}
        return found

    @contextlib.contextmanager
    def in_a_terminal(self, *arguments, **settings):
        ours, theirs = pty.openpty()
        process = subprocess.Popen(
            [*IN_A_TERMINAL, self.script, *arguments], env=self.environment | settings, stdin=theirs
        )
        os.close(theirs)
        os.set_blocking(ours, False)
        try:
            yield Terminal(ours, process)
        finally:
            os.close(ours)
            process.wait()


class Terminal:
    def __init__(self, descriptor, process):
        self._descriptor, self._process, self._shown = descriptor, process, b""

    @property
    def screen(self):
        with contextlib.suppress(OSError):
            self._shown += os.read(self._descriptor, 1 << 20)
        return self._shown.decode(errors="replace")

    def wait_for(self, words):
        wait_until(lambda: words in self.screen or self._process.poll() is not None, f"it says {words!r}")
        assert words in self.screen

    def type(self, text):
        os.write(self._descriptor, text.encode())

    def press_ctrl_c(self):
        os.write(self._descriptor, b"\x03")

    def exit_status(self):
        wait_until(lambda: self.screen and self._process.poll() is not None, "it ends")
        return self._process.returncode


def still_alive(processes):
    alive = []
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                alive.append(process)
    return alive
