"""One stack, started once. Each test but the last leaves it running."""

import json
import re

import psutil
import pytest
import requests

from deploy.local.program import answers_http

from .terminal import still_alive, wait_until

NODES = {"web-1", "web-2", "live-1", "live-2"}
NAMES = NODES | {"nginx", "worker", "beat-1", "beat-2", "postgres", "redis", "s3", "mail", "gateway"}


def product_image(dev):
    """Needs PostgreSQL, Redis, a web node, S3 and NGINX. None until they all answer."""
    try:
        paths = re.findall(r'src="(/media/[^"]+)"', requests.get(f"{dev.url}/sales/midnight/", timeout=30).text)
        image = requests.get(dev.url + paths[0], timeout=30) if paths else None
    except requests.ConnectionError:
        return None
    return (paths[0], image.content) if image else None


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
    printed = running("manage", "demo_sale", "--slug=clean", "--stock=1")
    assert json.loads(printed)["sale"] == "clean"


def test_a_stopped_node_stays_down_until_it_is_started(running):
    running("stop", "web-1")
    row = running.ps()["web-1"]
    assert (row["state"], row["pid"]) == ("stopped", None)
    assert not answers_http(row["port"], "/readyz")()
    assert product_image(running)
    running("start", "web-1")
    assert answers_http(row["port"], "/readyz")()


def test_a_setting_given_to_restart_reaches_that_node_alone(running):
    running("restart", "web-2", CHECKOUT_STRATEGY="optimistic")
    rows = running.ps()
    found = [psutil.Process(rows[name]["pid"]).environ().get("CHECKOUT_STRATEGY") for name in ("web-1", "web-2")]
    assert found == [None, "optimistic"]


@pytest.mark.parametrize(
    ("name", "settings", "cause"),
    [("web-2", {"CHECKOUT_STRATEGY": "luck"}, "CHECKOUT_STRATEGY is 'luck'"), ("web-9", {}, "Choose from: ")],
)
def test_a_bad_restart_stops_nothing(running, name, settings, cause):
    before = running.ps()
    result = running.attempt("restart", "web-1", name, **settings)
    assert result.returncode == 1
    assert cause in result.stderr
    assert running.ps() == before


def test_reload_replaces_a_nodes_workers_and_keeps_its_master(running):
    master = psutil.Process(running.ps()["live-1"]["pid"])
    before = set(master.children())
    running("reload", "live-1")
    assert master.is_running()
    assert len(set(master.children()) - before) == len(master.children()) == 1
    assert "cannot be reloaded" in running.attempt("reload", "postgres").stderr


@pytest.mark.long
def test_every_killed_process_comes_back_and_its_workers_do_not_linger(running):
    before, image = running.ps(), product_image(running)
    masters = [psutil.Process(row["pid"]) for row in before.values()]
    workers = [worker for master in masters for worker in master.children()]
    assert workers
    for master in masters:
        master.kill()
    wait_until(lambda: not still_alive(masters + workers), "the old processes have gone")
    for name in ("web-1", "web-2"):
        wait_until(answers_http(before[name]["port"], "/readyz"), f"{name} is ready")
    wait_until(lambda: product_image(running) == image, "the shop works")
    wait_until(lambda: {row["state"] for row in running.ps().values()} == {"running"}, "all are running")


@pytest.mark.long
def test_ctrl_c_leaves_nothing_and_the_next_start_has_the_data(running):
    image, processes = product_image(running), running.processes()
    assert image
    running("down")
    assert not still_alive(processes)
    assert running.ps() == {}

    with running.in_a_terminal("up") as terminal:
        terminal.wait_for("Stop it with Ctrl-C")
        assert running.url in terminal.screen
        assert product_image(running) == image
        processes = running.processes()
        terminal.press_ctrl_c()
        assert terminal.exit_status() == 0
    assert not still_alive(processes)
