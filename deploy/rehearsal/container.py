"""One container of a compose service: its own files, processes and network, under the image's user."""

import contextlib
import pwd
import re
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import psutil

from deploy.local.errors import DevError
from deploy.local.places import TOOLS

from .images import SCRATCH, Image
from .network import RESOLVER, Network
from .steps import eventually, run


class Container:
    def __init__(self, name: str, service: dict[str, Any], image: Image) -> None:
        self.name, self.service, self.image = name, service, image
        self._folder = Path(tempfile.mkdtemp(dir=SCRATCH))
        self.root = self._folder / "root"
        self._mount_files()
        with (self._folder / "log").open("w") as log:
            self._process = subprocess.Popen(
                self._inside(*self._command()), env=self._environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )

    def execute(self, *command: str) -> str:
        return run(*self._inside(*command), environment=self._environment)

    def execute_among_its_processes(self, *command: str) -> str:
        """As root, for a command that signals one of them."""
        [first] = psutil.Process(self._process.pid).children()
        enter = ["/usr/bin/nsenter", f"--target={first.pid}", "--mount", "--net", "--pid", "--root", "--wd"]
        return run(*enter, *command, environment=self._environment)

    def succeeds(self, *command: str) -> bool:
        return subprocess.run(self._inside(*command), env=self._environment, capture_output=True).returncode == 0

    @property
    def log(self) -> str:
        return (self._folder / "log").read_text(errors="replace")

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def wait_for(self, condition: str) -> None:
        """Wait as compose does for one of the conditions of `depends_on`."""
        if condition == "service_completed_successfully":
            met = eventually(lambda: not self.running, 180) and self._process.returncode == 0
        elif condition == "service_healthy":
            check = self.service["healthcheck"]
            test = ["sh", "-c", check["test"][1]] if check["test"][0] == "CMD-SHELL" else check["test"][1:]
            patience = _seconds(check["interval"]) * check["retries"]
            met = eventually(lambda: not self.running or self.succeeds(*test), patience) and self.running
        else:
            met = self.running
        if not met:
            raise DevError(f"{self.name} did not reach {condition}:\n{self.log[-3000:]}")

    def stop(self) -> bool:
        """Signal its first process, and kill it after the grace period. True if it went by itself."""
        self._signal(signal.Signals[self.service.get("stop_signal", "SIGTERM")])
        went = eventually(lambda: not self.running, _seconds(self.service.get("stop_grace_period", "10s")))
        self._signal(signal.SIGKILL)
        self._process.wait()
        return went

    def _signal(self, number: signal.Signals) -> None:
        with contextlib.suppress(psutil.NoSuchProcess):
            for first in psutil.Process(self._process.pid).children() if self.running else []:
                first.send_signal(number)

    def _command(self) -> list[str]:
        entrypoint = self.service["entrypoint"] or self.image.entrypoint
        command = self.service["command"] or ([] if self.service["entrypoint"] else self.image.command)
        command = [word.replace("$$", "$") for word in command]  # `docker compose config` leaves them escaped.
        init = ["tini", "--"] if self.service.get("init") else []
        stand_in = ["sh", "/stand-in.sh", self.image.stands_in_for] if self.image.stands_in_for else []
        return [*init, *stand_in, *entrypoint, *command]

    @property
    def _environment(self) -> dict[str, str]:
        given = {name: value for name, value in self.service.get("environment", {}).items() if value is not None}
        return {"HOME": self._user.pw_dir, **self.image.environment, **given}

    @property
    def _user(self) -> pwd.struct_passwd:
        users = [line.split(":") for line in (self.root / "etc/passwd").read_text().splitlines()]
        return next(pwd.struct_passwd(user) for user in users if self.image.user in (user[0], user[2]))

    def _inside(self, *command: str) -> list[str]:
        isolate = ["/usr/bin/unshare", "--pid", "--fork", "--mount-proc", f"--root={self.root}"]
        become = [f"--wd={self.image.directory}", f"--setuid={self._user.pw_uid}", f"--setgid={self._user.pw_gid}"]
        return [*Network.enter(self.name), *isolate, *become, *command]

    def _mount_files(self) -> None:
        _overlay(self.image.root, self.root, self._folder / "changes")
        run("mount", "--rbind", "/dev", self.root / "dev")
        run("mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", self.root / "dev/shm")
        (self.root / "etc/hosts").write_text("127.0.0.1 localhost\n::1 localhost\n")
        (self.root / "etc/resolv.conf").write_text(f"nameserver {RESOLVER}\n")
        if self.image.stands_in_for:
            _overlay(TOOLS, self.root / TOOLS.relative_to("/"), self._folder / "tools")
            shutil.copyfile(Path(__file__).with_name("stand-in.sh"), self.root / "stand-in.sh")
        for volume in self.service.get("volumes", []):
            (target := self.root / volume["target"].lstrip("/")).mkdir(parents=True, exist_ok=True)
            source = SCRATCH / f"volume-{volume['source']}" if volume["type"] == "volume" else Path(volume["source"])
            if not source.exists():
                run("cp", "--archive", target, source)  # Docker fills a new volume from the image, owner and all.
            run("mount", "-o", "bind,ro" if volume.get("read_only") else "bind", source, target)


def _overlay(original: Path, target: Path, changes: Path) -> None:
    for folder in (target, changes / "upper", changes / "work"):
        folder.mkdir(parents=True)
    layers = f"lowerdir={original},upperdir={changes / 'upper'},workdir={changes / 'work'}"
    run("mount", "-t", "overlay", "-o", layers, "overlay", target)


def _seconds(duration: str) -> int:
    """Compose writes durations as `1m30s`."""
    return sum(int(number) * {"h": 3600, "m": 60, "s": 1}[unit] for number, unit in re.findall(r"(\d+)(\w)", duration))
