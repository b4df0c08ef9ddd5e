"""Start, watch and stop a stack's programs through supervisord."""

import configparser
import contextlib
import io
import json
import os
import re
import shlex
import signal
import subprocess
import sys
import time
import xmlrpc.client
from collections.abc import Collection, Iterable
from http.client import HTTPException
from pathlib import Path
from typing import Any

import psutil

from . import interrupts, leftovers
from .errors import DevError
from .launch import end_orphans
from .places import VENV
from .ports import HOST
from .program import Program
from .stack import Stack, write_private

LAUNCH = Path(__file__).with_name("launch.py")
READY_SECONDS = 120
AT_REST = {"STOPPED", "EXITED", "FATAL"}


class Supervisor:
    def __init__(self, stack: Stack) -> None:
        self.stack = stack
        self.folder = stack.data / "run"

    def is_running(self) -> bool:
        try:
            return "supervisor" in self.stack.ports and bool(self._rpc.getPID())
        except (OSError, HTTPException, xmlrpc.client.Error):
            return False

    @interrupts.held_back()
    def boot(self, *tiers: list[Program]) -> None:
        """Start supervisord with every program known and none started. Tiers are stopped last to first."""
        self.end_leftovers()
        self.folder.mkdir(parents=True, exist_ok=True)
        write_private(configuration := self.folder / "supervisord.conf", self._configuration(tiers))
        self.stack.save()
        command: list[str | Path] = [VENV / "bin" / "supervisord", "-c", configuration]
        result = subprocess.run(command, cwd=self.stack.data, capture_output=True, text=True, start_new_session=True)
        if result.returncode:
            raise DevError(f"the supervisor did not start: {result.stderr.strip()}")
        deadline = time.monotonic() + READY_SECONDS
        while not self.is_running():
            if time.monotonic() > deadline:
                raise DevError(f"the supervisor did not start. See {self.log('supervisor')}")
            time.sleep(0.05)

    def start(self, programs: Iterable[Program]) -> None:
        """Start them together, as far as each one's `after` allows, and return when all are ready."""
        programs = sorted(programs, key=lambda program: bool(program.after))
        for program in programs:
            if self.processes()[program.name]["statename"] in AT_REST:
                for earlier in programs:
                    if earlier.name in program.after:
                        self._wait_until_ready(earlier)
                program.set_up()
                self._describe(program)
                self._rpc.startProcess(program.name, False)
        for program in programs:
            self._wait_until_ready(program)

    def stop(self, names: Iterable[str], *, undrained: Collection[str] = ()) -> None:
        """Stop them together, and return when all have gone. A node that is told twice skips its drain."""
        names = list(names)
        for name in names:
            if self.processes()[name]["statename"] not in {*AT_REST, "STOPPING"}:
                self._rpc.stopProcess(name, False)
        while left := [each for each in map(self.processes().__getitem__, names) if each["statename"] not in AT_REST]:
            for process in left:
                if process["name"] in undrained and process["pid"]:
                    with contextlib.suppress(ProcessLookupError):
                        os.kill(process["pid"], signal.SIGTERM)
            time.sleep(0.05)

    def shut_down(self, *first: Iterable[str], undrained: Collection[str] = ()) -> None:
        """Stop the given groups one after another, then everything else and the supervisor."""
        supervisord = psutil.Process(self._rpc.getPID())
        for names in (*first, self.processes()):
            self.stop(names, undrained=undrained)
        for pid_file in self.folder.glob("*.pid"):
            end_orphans(pid_file)
            pid_file.unlink()
        self._rpc.shutdown()
        leftovers.wait_until_gone([supervisord])

    def end_leftovers(self) -> None:
        """A supervisord that was killed leaves its programs running."""
        leftovers.end(pid_file for pid_file in self.folder.glob("*.pid") if pid_file.with_suffix(".json").exists())

    def processes(self) -> dict[str, dict[str, Any]]:
        return {process["name"]: process for process in self._rpc.getAllProcessInfo()}

    def log(self, name: str) -> Path:
        return self.stack.folder("logs") / f"{name}.log"

    @property
    def _rpc(self) -> Any:
        address = f"http://dev:{self.stack.password}@{HOST}:{self.stack.port('supervisor')}/RPC2"
        return xmlrpc.client.ServerProxy(address).supervisor

    def _describe(self, program: Program) -> None:
        description = {
            "command": [str(part) for part in program.command],
            "directory": str(program.directory),
            "environment": program.environment,
        }
        write_private(self.folder / f"{program.name}.json", json.dumps(description))

    def _wait_until_ready(self, program: Program) -> None:
        deadline, pids = time.monotonic() + READY_SECONDS, set()
        while True:
            process = self.processes()[program.name]
            if process["statename"] == "RUNNING" and program.ready():
                return
            pids.add(process["pid"])
            if len(pids - {0}) > 2 or time.monotonic() > deadline:
                self.stop([program.name])
                last_words = "\n".join(self.log(program.name).read_text(errors="replace").splitlines()[-5:])
                raise DevError(f"{program.name} did not start. The end of {self.log(program.name)}:\n{last_words}")
            time.sleep(0.05)

    def _configuration(self, tiers: Iterable[list[Program]]) -> str:
        sections: dict[str, dict[str, object]] = {
            "supervisord": {
                "logfile": self.log("supervisor"),
                "pidfile": self.folder / "supervisord",
                "childlogdir": self.folder,
            },
            "inet_http_server": {
                "port": f"{HOST}:{self.stack.port('supervisor')}",
                "username": "dev",
                "password": self.stack.password,
            },
            "rpcinterface:supervisor": {
                "supervisor.rpcinterface_factory": "supervisor.rpcinterface:make_main_rpcinterface"
            },
        }
        for priority, tier in enumerate(tiers):
            for program in tier:
                launch = [sys.executable, "-I", "-S", str(LAUNCH), str(self.folder / f"{program.name}.json")]
                sections[f"program:{program.name}"] = {
                    "command": shlex.join(launch),
                    "priority": priority,
                    "autostart": False,
                    "autorestart": True,
                    "startsecs": 0,  # Readiness is ours to judge, and a restart is never given up on.
                    "stopsignal": program.stop_signal,
                    "stopwaitsecs": program.stop_seconds,
                    "killasgroup": True,
                    "redirect_stderr": True,
                    "stdout_logfile": self.log(program.name).relative_to(self.stack.data),  # A % would be misread.
                    "stdout_logfile_backups": 1,
                }
        parser = configparser.ConfigParser(interpolation=None)
        parser.read_dict(sections)
        parser.write(text := io.StringIO())
        # In a folder's name, a space and then # or ; would start a comment. An empty expansion keeps them apart.
        return re.sub(r" (?=[#;])", " %(here).0s", text.getvalue().replace("%", "%%"))
