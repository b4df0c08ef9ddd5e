"""docs/staging.md on the VM's layout. The load comes from a process that has only the fleet's address and key."""

import configparser
import os
import re
import secrets
import shlex
import subprocess
import sys

import psycopg
import pytest
import redis
import requests

from deploy.local.places import ROOT
from deploy.local.ports import HOST, free_port
from deploy.local.program import answers_http
from tests.support.patience import wait_until

from . import files
from .buyers import Buyer
from .installation import output

KEY = secrets.token_urlsafe(32)
UNITS = ["web", "live", "worker", "beat"]
BANNER = 'id="staging-banner"'
# Which a load test must leave as it found them. The others are the shop's own logs of jobs and messages.
COUNTED = "SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename !~ '^(jobs|outbox)_'"


class Gateway:
    def __init__(self, shop):
        self.shop, self.port, self.process = shop, free_port(), None

    def start(self, **settings):
        self.stop()
        unit = configparser.ConfigParser(interpolation=None)
        unit.read(ROOT / "deploy" / "staging" / "doorbuster-gateway.service")
        command = shlex.split(files.in_this_checkout(unit["Service"]["ExecStart"]).replace(":8026", f":{self.port}"))
        self.process = subprocess.Popen(self.shop._alone(command, **settings), cwd=ROOT)
        wait_until(answers_http(self.port, "/healthz"), "the gateway")

    def stop(self):
        if self.process:
            self.process.terminate()
            self.process.wait()


@pytest.fixture(scope="module")
def gateway(shop):
    return Gateway(shop)


@pytest.fixture(scope="module")
def fleet(shop, gateway, tmp_path_factory):
    dot_env = shop.folder / ".env"
    before = dot_env.read_text()
    staging = {
        "STAGING_MODE": "on",
        "STAGING_KEY": KEY,
        "STAGING_MAIL_TO": "team@example.com",
        "DEMO_GATEWAY_URL": f"http://{HOST}:{gateway.port}",
        "DEMO_GATEWAY_DATA": tmp_path_factory.mktemp("gateway"),
        "STRIPE_SECRET_KEY": "",
    }
    shop.supervisor.stop(UNITS)
    dot_env.write_text(before + "".join(f"{name}={value}\n" for name, value in staging.items()))
    try:
        gateway.start()
        output(shop.execute(files.command_of("prepare")))
        shop.start(*UNITS)
        yield shop
    finally:
        gateway.stop()
        shop.supervisor.stop(UNITS)
        dot_env.write_text(before)


def load(shop, *options, key=KEY):
    alone = {"STAGING_KEY": key, "SSL_CERT_FILE": shop.certificate, "ENV_FILE": "/dev/null"}
    command = [sys.executable, "-m", "loadtests.load", f"--fleet={shop.url}", f"--html={shop.folder}/load.html"]
    return subprocess.run([*command, *options], env=alone, cwd=ROOT, capture_output=True, text=True, timeout=240)


def call(shop, path, body=None, key=KEY):
    headers = {"Authorization": f"Bearer {key}"}
    return shop.visitor().post(f"{shop.url}/staging/load/{path}", json=body, headers=headers, timeout=40)


def sql(shop, statement, *values):
    with psycopg.connect(shop.settings["DATABASE_URL"], autocommit=True) as connection:
        cursor = connection.execute(statement, values or None)
        return cursor.fetchall() if cursor.description else []


def contents(shop):
    rows = {table: sql(shop, f'SELECT count(*) FROM "{table}"') for (table,) in sql(shop, COUNTED)}
    return rows | {"sessions": len(redis.Redis.from_url(shop.settings["REDIS_STATE_URL"]).keys("*:session:*"))}


def mails(shop, query):
    return requests.get(f"{shop.local('mail')}/api/v1/search", {"query": query}, timeout=40).json()["messages"]


def test_no_crowd_is_sent_to_a_shop_that_is_not_staging(shop):
    shop.start("web")
    result = load(shop)
    assert (result.returncode, result.stdout) == (1, "")
    assert "is not in staging mode" in result.stderr
    assert BANNER not in shop.visitor().get(shop.url, timeout=40).text


def test_no_crowd_is_sent_while_the_gateways_webhooks_fail(fleet, gateway):
    gateway.start(SSL_CERT_FILE=os.devnull)
    try:
        result = load(fleet, "--buyers=2", "--stock=1", "--seconds=10")
    finally:
        gateway.start()
    assert (result.returncode, result.stdout) == (1, "")
    assert f"webhooks do not reach {fleet.url}/webhooks/demo (error=SSLError)" in result.stderr
    assert call(fleet, "check").ok


def test_every_page_has_the_banner(fleet):
    for path in ("/sales/drop/", "/basket/", "/accounts/login/", "/admin/login/", "/api/v1/docs", "/no-such-page/"):
        page = fleet.visitor().get(fleet.url + path, timeout=40)
        assert (page.text.count(BANNER), page.headers["X-Robots-Tag"]) == (1, "noindex"), path
        assert page.text.rstrip().endswith("</html>")
    assert fleet.visitor().get(f"{fleet.url}/static/staging/banner.css", timeout=40).ok


@pytest.fixture(scope="module")
def buyer(fleet):
    """A tester, who has signed up with a mailed code and is at the gateway."""
    buyer = Buyer(fleet)
    [mail] = wait_until(lambda: mails(fleet, f"subject:{buyer.email}"), "the mail with the code")
    buyer.type_code(requests.get(f"{fleet.local('mail')}/api/v1/message/{mail['ID']}", timeout=40).json()["Text"])
    return buyer.order().start_paying()


def test_mail_goes_to_the_team_alone(fleet, buyer):
    for mail in wait_until(lambda: mails(fleet, f"subject:{buyer.email}")):
        assert ([each["Address"] for each in mail["To"]], mail["Bcc"] or []) == (["team@example.com"], [])


def test_a_tester_pays_on_the_gateways_page_and_the_order_is_marked(fleet, buyer):
    page = buyer.page
    assert page.startswith(f"{fleet.url}/staging/pay/")
    assert BANNER in fleet.visitor().get(page, timeout=40).text
    fleet.visitor().post(page, {"outcome": "paid"}, allow_redirects=False, timeout=40)
    wait_until(lambda: buyer.status == "paid", "the gateway's webhook")
    assert sql(fleet, "SELECT is_test FROM orders_order WHERE id = %s", buyer.order_id) == [(True,)]


def test_only_the_key_makes_buyers_and_only_their_own_secrets_sign_them_in(fleet):
    path = "sales/staging-00000000-0000/buyers"
    assert {call(fleet, path, {"count": 1}, key=key).status_code for key in ("", "wrong", "é")} == {403}
    assert "STAGING_KEY is not the fleet's" in load(fleet, key="wrong").stderr
    assert call(fleet, path, {"count": 1_000_000}).status_code == 422

    [one], [other] = (call(fleet, path, {"count": 1}).json()["buyers"] for _ in range(2))
    logins = [{"email": one["email"], "password": each} for each in ("doorbuster", other["password"], one["password"])]
    answers = [fleet.visitor().post(f"{fleet.url}/api/auth/app/v1/auth/login", json=each) for each in logins]
    assert [each.status_code for each in answers] == [400, 400, 200]

    def is_signed_in():
        return fleet.visitor().get(f"{fleet.url}/api/v1/orders", headers={"X-Session-Token": one["token"]}).ok

    assert call(fleet, "clear/11111111").ok
    assert is_signed_in()  # That was another run.
    output(load(fleet, "--clear"))
    assert not is_signed_in()


@pytest.mark.parametrize(
    "options",
    [
        ["--scenario=checkout", "--stock=3", "--buyers=8", "--users=4"],
        pytest.param(["--scenario=midnight", "--stock=2", "--buyers=6"], marks=pytest.mark.long),
        pytest.param(["--scenario=shoppers", "--stock=4", "--buyers=12", "--processes=2"], marks=pytest.mark.long),
        pytest.param(["--scenario=queue", "--stock=2", "--buyers=6"], marks=pytest.mark.long),
    ],
    ids=lambda options: options[0].partition("=")[2],
)
def test_one_command_sells_audits_and_clears_up(fleet, options):
    before, port = contents(fleet), free_port()
    cluster = [f"--master-bind-port={port}", f"--master-port={port}"] if "--processes=2" in options else []
    printed = output(load(fleet, *options, *cluster))
    assert int(re.search(r"compared with the rows: (\d+)", printed)[1]) >= 2
    assert "The audit is clean" in printed
    assert contents(fleet) == before
    assert not mails(fleet, "staging.invalid")
    output(fleet.manage("reconcile", "--since=2020-01-01"))  # It would list a charge that the gateway still had.


def test_the_audit_fails_when_buyers_were_told_of_an_order_that_is_not_there(fleet):
    sale = "sales/staging-22222222-0000"
    assert call(fleet, sale, {"stock": 1}).ok
    assert call(fleet, f"{sale}/audit").json()["clean"]
    assert not call(fleet, f"{sale}/audit", "an-order").json()["clean"]
    assert call(fleet, "clear").json() == {"done": True}


def test_nothing_runs_on_a_database_that_has_taken_real_money(fleet, buyer):
    [(payment,)] = sql(fleet, "SELECT id FROM payments_payment WHERE order_id = %s", buyer.order_id)
    change = "UPDATE payments_payment SET gateway = %s, is_test = %s WHERE id = %s"
    sql(fleet, change, "stripe", False, payment)
    try:
        for command in (files.command_of("prepare"), files.command_of("web@", port=free_port())):
            result = fleet.execute(["/usr/bin/timeout", "60", *command])
            assert (result.returncode, "Applying" in result.stdout) == (1, False)
            assert "has taken real money" in result.stderr
        assert call(fleet, "check").status_code == 409
        sql(fleet, change, "stripe", True, payment)  # The control: a sandbox's money is not real.
        assert call(fleet, "check").ok
    finally:
        sql(fleet, change, "demo", True, payment)
