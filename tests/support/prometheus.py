"""The real Prometheus and promtool: from PATH, or where .ci/run unpacks Debian's."""

import contextlib
import os
import re
import shutil
import subprocess

import pytest
import requests

from deploy.local.places import LOCAL, ROOT
from deploy.local.ports import HOST, free_port
from deploy.local.program import answers_http
from tests.support.patience import wait_until

from .monitoring import TOKEN

MONITORING = ROOT / "deploy" / "monitoring"


def program(name):
    found = shutil.which(name) or shutil.which(name, path=LOCAL / "prometheus" / "usr" / "bin")
    return found or (pytest.fail if os.environ.get("CI") else pytest.skip)(f"There is no {name} on PATH.")


@contextlib.contextmanager
def running_prometheus(folder, *, web, live, worker):
    """With the sample configuration, but these ports and a quicker pace. Yields a function that calls its API."""
    ports = iter([*web, *live, *worker])
    sample = re.sub(r"127\.0\.0\.1:\d+", lambda _: f"{HOST}:{next(ports)}", (MONITORING / "prometheus.yml").read_text())
    (folder / "prometheus.yml").write_text(re.sub(r"(_interval|_timeout): \w+", r"\1: 1s", sample))
    (folder / "monitor-token").write_text(TOKEN)
    shutil.copy(MONITORING / "alerts.yml", folder)
    port = free_port()
    address = f"{HOST}:{port}"

    def call(path, **query):
        answer = requests.get(f"http://{address}/api/v1/{path}", query, timeout=30).json()
        assert answer["status"] == "success", (query, answer)
        return answer["data"]

    command = [program("prometheus"), "--config.file=prometheus.yml", "--storage.tsdb.path=data"]
    with subprocess.Popen([*command, f"--web.listen-address={address}"], cwd=folder) as process:
        try:
            wait_until(answers_http(port, "/-/ready"))
            yield call
        finally:
            process.kill()
