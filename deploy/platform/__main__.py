"""Start the three, and stop them all when one ends or the platform asks. The platform does any restarting."""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable
from pathlib import Path

from django.conf import settings

from config import env
from deploy.local.ports import HOST, free_port
from deploy.local.program import answers_http

from . import nginx

NODES = {"web": "config.gunicorn", "live": "config.gunicorn_live"}


class WebProcess:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        self.must_stop = False
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: setattr(self, "must_stop", True))

    def run(self, program: str, host: str, port: int) -> int:
        ports = {"web": (web := free_port(avoid=[port])), "live": free_port(avoid=[port, web])}
        for name in NODES:
            self._start_node(name, ports[name])
        # A platform takes an open port for a shop that is up.
        while self._goes_on() and not all(answers_http(each, "/livez")() for each in ports.values()):
            time.sleep(0.2)
        if self._goes_on():
            self._start_nginx(program, host, port, {name: f"{HOST}:{each}" for name, each in ports.items()})
        while self._goes_on():
            time.sleep(0.2)
        if not self.must_stop:
            print(f"{' and '.join(self._ended())} ended, so the web process stops.", file=sys.stderr)
        return int(not self.must_stop)

    def _start_node(self, name: str, port: int) -> None:
        command = [sys.executable, "-m", "gunicorn", f"--config=python:{NODES[name]}", f"--bind={HOST}:{port}"]
        # NGINX has worked out the shopper's address. The nodes outlast it, so that it never lacks them.
        own = {"TRUSTED_PROXIES": HOST, "DRAIN_SECONDS": str(settings.DRAIN_SECONDS + 1)}
        self.processes[name] = subprocess.Popen(command, env=os.environ | own, cwd=env.ROOT)

    def _start_nginx(self, program: str, host: str, port: int, nodes: dict[str, str]) -> None:
        file = nginx.write_files(self.folder, host=host, port=port, routers=settings.TRUSTED_PROXIES, **nodes)
        # It opens /dev/stdout by name, which works for a pipe of our own, and not for every platform's.
        command: list[str | Path] = [program, "-e", "stderr", "-p", self.folder, "-c", file]
        self.processes["nginx"] = process = subprocess.Popen(command, stdout=subprocess.PIPE)
        threading.Thread(target=_pass_on, args=[process.stdout], daemon=True).start()

    def _ended(self) -> list[str]:
        return [name for name, process in self.processes.items() if process.poll() is not None]

    def _goes_on(self) -> bool:
        return not self.must_stop and not self._ended()

    def stop(self) -> None:
        """/readyz fails at once, and requests are still served while the platform's router learns of it."""
        for name in NODES.keys() & self.processes.keys():
            self.processes[name].terminate()
        if edge := self.processes.get("nginx"):
            time.sleep(settings.DRAIN_SECONDS if self.must_stop else 0)
            edge.send_signal(signal.SIGQUIT)
        for process in self.processes.values():
            process.wait()


def _pass_on(lines: Iterable[bytes]) -> None:
    for line in lines:
        sys.stdout.buffer.write(line)
        sys.stdout.buffer.flush()


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m deploy.platform", description="NGINX on PORT, and its nodes.")
    parser.add_argument("--host", default="", help="listen on this address only, such as 127.0.0.1")
    host = parser.parse_args().host
    port = env.whole_number("PORT", 8000, most=65535)
    settings.DRAIN_SECONDS  # noqa: B018  # Loads them, so that a bad one is named once and nothing starts.
    if not (program := nginx.find_program()):
        sys.exit("NGINX is not installed. Deploy the Dockerfile, whose image has it.")
    with tempfile.TemporaryDirectory(prefix="nginx-") as folder:
        web_process = WebProcess(Path(folder))
        try:
            return web_process.run(program, host, port)
        finally:
            web_process.stop()


if __name__ == "__main__":
    sys.exit(main())
