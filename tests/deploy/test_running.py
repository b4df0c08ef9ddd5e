"""One stack, started once. Each test but the last leaves it running."""

import json
import os
import re
import signal
import subprocess
import sys

import psutil
import pytest
import requests

from config import env_file
from deploy.local.places import ROOT
from deploy.local.program import answers_http
from tests.support.patience import wait_until

from .terminal import still_alive

NODES = {"web-1", "web-2", "live-1", "live-2"}
NAMES = NODES | {"nginx", "worker", "tasks", "beat-1", "beat-2", "postgres", "redis", "s3", "mail"}
NAMES |= {"gateway"}  # shop-only
SOME_DATA = """
from shop.accounts.models import User
from shop.infra.storage import media

User.objects.create_user("kept@example.com", "a long password")
media().put("products/kept.txt", b"kept", "text/plain")
"""

AN_UPLOAD = """
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

print(default_storage.url(default_storage.save("passport.txt", ContentFile(b"secret"))))
"""


@pytest.fixture(scope="module")
def has_its_data(running):
    """Needs PostgreSQL, Redis, a web node, S3 and NGINX. False until they all answer."""
    running("manage", "shell", "--command", SOME_DATA)

    def ask():
        body = {"email": "kept@example.com", "password": "a long password"}
        try:
            signed_in = requests.post(f"{running.url}/api/auth/app/v1/auth/login", json=body, timeout=30).ok
            return signed_in and requests.get(f"{running.url}/media/products/kept.txt", timeout=30).text == "kept"
        except requests.ConnectionError:
            return False

    return ask


def test_ps_lists_every_process(running):
    rows = running.ps()
    assert rows.keys() >= NAMES
    assert {row["state"] for row in rows.values()} == {"running"}
    assert all(psutil.pid_exists(row["pid"]) for row in rows.values())
    assert rows["nginx"]["port"] == running.port


def test_everything_listens_on_loopback_only(running):
    sockets = [each for process in running.processes() for each in process.net_connections()]
    listening = [each.laddr for each in sockets if each.status == psutil.CONN_LISTEN]
    assert {row["port"] for row in running.ps().values() if row["port"]} <= {each.port for each in listening}
    assert {each.ip for each in listening} == {"127.0.0.1"}


def test_manage_keeps_standard_output_for_the_command(running):
    printed = running("manage", "dumpdata", "contenttypes")
    assert {row["model"] for row in json.loads(printed)} == {"contenttypes.contenttype"}


def python(*arguments, **environment):
    return subprocess.run([sys.executable, *arguments], cwd=ROOT, env=environment, capture_output=True, text=True)


def test_plain_manage_py_finds_the_shop_and_its_upload_is_private(running):
    result = python("manage.py", "shell", "--no-imports", "--command", AN_UPLOAD, **running.environment)
    assert result.returncode == 0, result.stderr
    assert requests.get(running.url + result.stdout.strip(), timeout=30).text == "secret"
    for path in ("passport.txt", "products/..%2fpassport.txt", "products/%2e%2e%2fpassport.txt"):
        assert requests.get(f"{running.url}/media/{path}", timeout=30).status_code == 404


def test_env_prints_all_that_a_server_of_ones_own_needs(running):
    settings = env_file.parse(running("env"))
    assert settings["SITE_URL"] == running.url
    count = "import config.wsgi; from django.contrib.auth.models import Permission; print(Permission.objects.count())"
    assert int(python("-c", count, ENV_FILE=os.devnull, **settings).stdout) > 0
    assert "SECRET_KEY is not set" in python("-c", count, **running.environment).stderr  # It borrows nothing.


def test_runserver_serves_beside_the_shop_with_debug_pages(running, tmp_path):
    log = tmp_path / "log"
    with log.open("w") as output:
        command = [sys.executable, "-u", "manage.py", "runserver", "--noreload"]
        server = subprocess.Popen(command, cwd=ROOT, env=running.environment, stdout=output, stderr=output)
    try:
        url = wait_until(lambda: re.search(r"http://localhost:\d+", log.read_text()), "it serves", seconds=60)[0]
        assert requests.get(f"{url}/readyz", timeout=30).ok
        assert "DEBUG = True" in requests.get(f"{url}/no-such-page/", timeout=30).text
        picture = re.search(r'<img[^>]* src="([^"]*/media/[^"]+)"', requests.get(url, timeout=30).text)  # shop-only
        assert requests.get(picture[1], timeout=30).headers["Content-Type"].startswith("image/")  # shop-only
    finally:
        server.send_signal(signal.SIGINT)
        server.wait()
        print(log.read_text())


def test_logs_shows_the_named_processes_or_all_of_the_shops_own(running):
    assert " INFO gunicorn.error Booting worker" in running("logs", "web-1", "--lines=500")
    assert {"web-2", "worker"} <= set(re.findall(r"==> logs/(\S+)\.log", running("logs")))
    assert "access" in running.attempt("logs", "web-9").stderr


def test_a_stopped_node_stays_down_until_it_is_started(running, has_its_data):
    running("stop", "web-1")
    row = running.ps()["web-1"]
    assert (row["state"], row["pid"]) == ("stopped", None)
    assert not answers_http(row["port"], "/readyz")()
    assert has_its_data()
    running("start", "web-1")
    assert answers_http(row["port"], "/readyz")()


def test_a_setting_given_to_restart_reaches_that_node_alone(running):
    running("restart", "web-2", WEB_THREADS="3")
    rows = running.ps()
    found = [psutil.Process(rows[name]["pid"]).environ().get("WEB_THREADS") for name in ("web-1", "web-2")]
    assert found == [None, "3"]


@pytest.mark.parametrize(
    ("name", "settings", "cause"),
    [("web-2", {"WEB_THREADS": "many"}, "WEB_THREADS is 'many'"), ("web-9", {}, "Choose from: ")],
)
def test_a_bad_restart_stops_nothing(running, name, settings, cause):
    before = running.ps()
    result = running.attempt("restart", "web-1", name, **settings)
    assert result.returncode == 1
    assert cause in result.stderr
    assert running.ps() == before


def test_reload_replaces_the_named_node_unless_the_code_does_not_load(running):
    def pids():
        return {name: row["pid"] for name, row in running.ps().items()}

    before = pids()
    assert "nothing was reloaded" in running.attempt("reload", WEB_THREADS="many").stderr
    assert pids() == before
    running("reload", "live-1")
    assert [name for name, pid in pids().items() if pid != before[name]] == ["live-1"]
    assert "cannot be reloaded" in running.attempt("reload", "postgres").stderr


@pytest.mark.long
def test_every_killed_process_comes_back_and_its_workers_do_not_linger(running, has_its_data):
    before = running.ps()
    masters = [psutil.Process(row["pid"]) for row in before.values()]
    workers = [worker for master in masters for worker in master.children()]
    assert workers
    for master in masters:
        master.kill()
    wait_until(lambda: not still_alive(masters + workers), "the old processes have gone")
    for name in ("web-1", "web-2"):
        wait_until(answers_http(before[name]["port"], "/readyz"), f"{name} is ready")
    wait_until(has_its_data, "the shop works")
    wait_until(lambda: {row["state"] for row in running.ps().values()} == {"running"}, "all are running")


@pytest.mark.long
def test_ctrl_c_leaves_nothing_and_the_next_start_has_the_data(running, has_its_data):
    processes = running.processes()
    assert has_its_data()
    running("down")
    assert not still_alive(processes)
    assert running.ps() == {}

    with running.in_a_terminal("up") as terminal:
        terminal.wait_for("Stop it with Ctrl-C")
        assert running.url in terminal.screen
        assert has_its_data()
        processes = running.processes()
        terminal.press_ctrl_c()
        assert terminal.exit_status() == 0
    assert not still_alive(processes)
