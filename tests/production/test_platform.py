"""docs/platform.md on loopback: the Procfile's own lines, with these tests as the platform's router."""

import json
import os
import shlex
import subprocess
import time
from contextlib import contextmanager
from types import SimpleNamespace
from urllib.parse import urlsplit

import psutil
import pytest
import redis
import requests
from websockets.sync.client import connect

from deploy.local.places import ROOT, TOOLS, VENV
from deploy.local.ports import HOST, free_port
from deploy.local.program import answers_http
from deploy.local.redis_process import REDIS_SERVER
from tests.support.patience import listens, soon, wait_until

from .buyers import Buyer

PROCFILE = dict(line.split(": ", 1) for line in (ROOT / "Procfile").read_text().splitlines())
SITE = "shop.example.com"
ROUTER = {"Host": SITE, "X-Forwarded-Proto": "https", "X-Forwarded-For": "203.0.113.7"}


@pytest.fixture(scope="module")
def config_vars(shop, tmp_path_factory):
    """All in the environment, with a Redis that has only database 0."""
    shop.supervisor.stop(["worker", "beat"])
    port = free_port()
    command = [REDIS_SERVER, "--bind", HOST, "--port", str(port), "--databases", "1", "--save", "", "--logfile", "log"]
    with subprocess.Popen(command, cwd=tmp_path_factory.mktemp("redis")) as server:
        try:
            soon(listens(port))
            yield {name: str(value) for name, value in shop.settings.items() if not name.startswith("REDIS_")} | {
                "REDIS_URL": f"redis://{HOST}:{port}",
                "SITE_URL": f"https://{SITE}",
                "PATH": os.pathsep.join(map(str, [VENV / "bin", TOOLS / "sbin"])),
                "ENV_FILE": os.devnull,
                "SSL_CERT_FILE": shop.certificate,
            }
        finally:
            server.kill()


@contextmanager
def running(kind, environment, log):
    command = shlex.split(PROCFILE[kind]) + ([f"--host={HOST}"] if kind == "web" else [])
    with log.open("a") as out, subprocess.Popen(command, env=environment, cwd=ROOT, stdout=out, stderr=out) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def web_process(config_vars, folder, **settings):
    port, log = free_port(), folder / "web.log"
    with running("web", config_vars | {"PORT": str(port)} | settings, log) as process:
        wait_until(lambda: process.poll() is not None or answers_http(port, "/readyz")(), "the web process", seconds=90)
        assert process.poll() is None, log.read_text()
        yield SimpleNamespace(url=f"http://{HOST}:{port}", port=port, process=process, log=log, visitor=visitor)


@pytest.fixture(scope="module")
def web(config_vars, tmp_path_factory):
    subprocess.run(shlex.split(PROCFILE["release"]), env=config_vars, cwd=ROOT, check=True, capture_output=True)
    settings = {"DRAIN_SECONDS": "2", "RATE_LIMIT_RESET": "1/h per address"}
    with web_process(config_vars, tmp_path_factory.mktemp("web"), **settings) as started:
        yield started


def visitor():
    session = requests.Session()
    session.trust_env = False
    session.headers.update(ROUTER)
    return session


def test_a_page_is_compressed_and_cached_in_each_language(web):
    def page(language):
        return visitor().get(f"{web.url}/sales/drop/", headers={"Accept-Language": language}, timeout=40)

    wait_until(lambda: page("en").headers["X-Cache"] == "HIT", "a copy in the cache")
    assert page("en").headers["Content-Encoding"] == "gzip"
    assert '<html lang="vi">' in page("vi").text


def test_plain_http_at_the_router_is_sent_to_https(web):
    answer = visitor().get(f"{web.url}/basket/", headers={"X-Forwarded-Proto": "http"}, allow_redirects=False)
    assert (answer.status_code, answer.headers["Location"]) == (301, f"https://{SITE}/basket/")


def test_a_rate_limit_counts_the_shopper_and_not_the_router_or_a_forged_address(web):
    def ask(addresses):
        url, body = f"{web.url}/api/auth/app/v1/auth/password/request", {"email": "nobody@example.com"}
        return visitor().post(url, json=body, headers={"X-Forwarded-For": addresses}, timeout=40).status_code

    tries = ["198.51.100.1, 10.0.0.9", "198.51.100.2, 10.0.0.9", "198.51.100.3, 198.51.100.1, 10.0.0.8"]
    assert [ask(each) for each in tries] == [200, 200, 429]


def test_a_buyer_gets_mail_orders_in_a_lane_and_is_heard_of_on_a_socket(shop, web, config_vars, tmp_path):
    buyer, mailbox = Buyer(web), f"{shop.local('mail')}/api/v1"

    def mails():
        return requests.get(f"{mailbox}/search", {"query": f"to:{buyer.email}"}, timeout=40).json()["messages"]

    with running("worker", config_vars, tmp_path / "log"), running("beat", config_vars, tmp_path / "log"):
        wait_until(mails, "the mail with the code", seconds=90)
    buyer.type_code(requests.get(f"{mailbox}/message/{mails()[0]['ID']}", timeout=40).json()["Text"])

    with connect(f"ws://{HOST}:{web.port}/ws/sales/drop", origin=f"https://{SITE}", proxy=None) as socket:
        before = json.loads(socket.recv(40))["offers"][0]["available"]
        buyer.order()
        wait_until(lambda: json.loads(socket.recv(40))["offers"][0]["available"] == before - 1, "news of the order")
    wait_until(lambda: '"lane": "order"' in web.log.read_text(), "NGINX's line for the order")
    assert redis.Redis(port=urlsplit(config_vars["REDIS_URL"]).port, host=HOST).keys("*session*")


def test_asked_to_stop_it_serves_on_for_a_while_and_leaves_nothing_behind(web):
    children = psutil.Process(web.process.pid).children(recursive=True)

    def ask_until_the_port_closes():
        statuses = []
        while True:
            try:
                statuses.append(visitor().post(f"{web.url}/api/v1/orders", timeout=40).status_code)
            except requests.ConnectionError:
                return statuses
            time.sleep(0.05)

    web.process.terminate()
    assert set(ask_until_the_port_closes()) == {405}
    assert web.process.wait(60) == 0
    assert not [each for each in children if each.is_running()]


@pytest.mark.long
def test_when_one_of_its_three_ends_it_ends_for_the_platform_to_restart(config_vars, tmp_path):
    with web_process(config_vars, tmp_path) as web:
        children = psutil.Process(web.process.pid).children()
        next(each for each in children if "gunicorn_live" in " ".join(each.cmdline())).terminate()
        assert web.process.wait(60) == 1
    assert "live ended" in web.log.read_text()
    assert not [each for each in children if each.is_running()]


@pytest.mark.parametrize(("name", "value"), [("PORT", "http"), ("REDIS_URL", "")])
def test_a_bad_setting_is_named_once(config_vars, name, value):
    command = [*shlex.split(PROCFILE["web"]), f"--host={HOST}"]
    result = subprocess.run(command, env=config_vars | {name: value}, cwd=ROOT, capture_output=True, text=True)
    [message] = result.stderr.splitlines()
    assert (result.returncode, message.split()[0]) == (1, name)


def test_with_no_nginx_a_page_says_that_it_differs_by_language(shop):
    shop.start("web")
    headers = {"Host": "localhost", "X-Forwarded-Proto": "https"}
    for path in ("/", "/sales/drop/", "/sales/drop/?language=", "/unavailable/page/"):
        page = requests.get(shop.local("web") + path, headers=headers, timeout=40)
        assert "public" in page.headers["Cache-Control"]
        assert page.headers["Vary"] == "Accept-Language, Cookie"
    # NGINX keeps one copy for each language, and with that header would keep one for each browser.
    assert shop.visitor().get(f"{shop.url}/", timeout=40).headers["Vary"] == "Accept-Encoding"
