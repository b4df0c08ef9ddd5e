import os
import subprocess

import pytest

from deploy.local.places import ROOT

pytestmark = pytest.mark.long  # In CI, the containers' rehearsal runs Locust.


def load(shop, tmp_path, *arguments):
    command = [ROOT / "dev", "load", f"--html={tmp_path / 'report.html'}", *arguments]
    return subprocess.run(command, env=os.environ | {"DATA_DIR": str(shop.stack.data)}, capture_output=True, text=True)


def test_shoppers_buy_and_pay_for_exactly_the_stock(shop, tmp_path):
    result = load(shop, tmp_path, "--stock=5", "--buyers=20")
    assert result.returncode == 0, result.stdout + result.stderr
    assert "Units: 0 available, 0 held, 5 sold" in result.stdout
    assert "The audit is clean" in result.stdout
    assert "sale page" in (tmp_path / "report.html").read_text()


def test_at_midnight_the_front_of_the_line_gets_the_stock(shop, tmp_path):
    result = load(shop, tmp_path, "--scenario=midnight", "--stock=5", "--buyers=60")
    assert result.returncode == 0, result.stdout + result.stderr
    assert "Units: 0 available, 0 held, 5 sold" in result.stdout
    assert "Passed by someone behind them: 0" in (tmp_path / "report.html").read_text()


def test_control_midnight_fails_when_the_live_nodes_are_down(shop, tmp_path):
    shop.stop("live-1", "live-2")
    try:
        result = load(shop, tmp_path, "--scenario=midnight", "--stock=5", "--buyers=10")
    finally:
        shop.start("live-1", "live-2")
    assert (result.returncode, "10 failed (socket: HTTP/1.1 503)" in result.stdout) == (1, True), result.stdout


def test_api_clients_wait_their_turn_and_buy_the_stock(shop, tmp_path):
    result = load(shop, tmp_path, "--scenario=queue", "--stock=3", "--buyers=10")
    assert result.returncode == 0, result.stdout + result.stderr
    assert "Units: 0 available, 0 held, 3 sold" in result.stdout


def test_checkout_alone_from_two_locust_workers(shop, tmp_path):
    port = shop.stack.port("locust")
    cluster = ["--processes=2", f"--master-bind-port={port}", f"--master-port={port}"]
    result = load(shop, tmp_path, "--scenario=checkout", "--stock=40", "--buyers=100", *cluster)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "Buyers: 60 all_held, 40 ordered" in result.stdout
    assert "compared with the rows: 40" in result.stdout


def test_a_run_that_oversells_fails(shop, tmp_path):
    shop.restart("web-1", "web-2", CHECKOUT_STRATEGY="loadtests.unlocked.Unlocked")
    try:
        result = load(shop, tmp_path, "--scenario=checkout", "--stock=5", "--buyers=100")
    finally:
        shop.restart("web-1", "web-2")
    assert (result.returncode, "oversold" in result.stdout) == (1, True)
