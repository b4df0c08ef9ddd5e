"""Checkout through a real PgBouncer in transaction mode, with far fewer server connections than buyers."""

import os
import shutil
import subprocess
from functools import partial

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from deploy.local.ports import free_port
from shop.backups import dumps
from shop.checkout.strategies import STRATEGIES  # shop-only
from shop.orders.models import Order  # shop-only
from shop.orders.steps import cancel_order  # shop-only
from shop.preparing.fitness import check_servers
from tests.support.patience import listens, soon
from tests.support.racing import outcomes, race
from tests.support.selling import buy, differences, make_buyer, make_buyers, make_sale, stock_of  # shop-only

SERVER_CONNECTIONS = 3
AS_IF_BUSY = "server_round_robin = 1"  # A client's next statement gets another server connection.
CONFIGURATION = """
[databases]
{NAME} = host={HOST} port={PORT} user={USER} password={PASSWORD}
[pgbouncer]
listen_addr = {HOST}
listen_port = {listen_port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = {size}
"""


def connect_to(port):
    connection.close()
    connection.close_pool()
    connection.settings_dict["PORT"] = port


@pytest.fixture(autouse=True)
def pgbouncer(transactional_db, tmp_path, request):
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("There is no pgbouncer on PATH.")
    port, direct = free_port(), connection.settings_dict["PORT"]
    text = CONFIGURATION.format(**connection.settings_dict, listen_port=port, size=SERVER_CONNECTIONS)
    (file := tmp_path / "pgbouncer.ini").write_text(text + getattr(request, "param", ""))
    with subprocess.Popen([program, "--quiet", *([] if os.geteuid() else ["--user=nobody"]), file]) as process:
        try:
            soon(listens(port))
            connect_to(port)
            yield
        finally:
            connect_to(direct)
            process.kill()


def backend():
    with connection.cursor() as cursor:
        return cursor.execute("SELECT pg_backend_pid()").fetchone()[0]


# shop-only: begin
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_checkout_sells_each_unit_once(settings, strategy):
    settings.CHECKOUT_STRATEGY = strategy
    make_sale(stock=5, limit=1)
    greedy = make_buyer()
    assert outcomes(race([partial(buy, greedy)] * 4)) == {"ok": 1, "limit_reached": 3}
    assert outcomes(race(partial(buy, buyer) for buyer in make_buyers(12))) == {"ok": 4, "all_held": 8}

    order = Order.objects.get(customer=greedy)
    assert buy(greedy, key=order.idempotency_key) == order
    cancel_order(order_id=order.id, customer_id=greedy.id)
    assert (stock_of(), differences()) == ((1, 4, 0), [])


# shop-only: end


def test_clients_share_a_few_server_connections_that_keep_their_timeouts():
    assert len(set(race([backend] * 12))) <= SERVER_CONNECTIONS
    with connection.cursor() as cursor:
        assert cursor.execute("SHOW lock_timeout").fetchone() == ("3s",)


def search_paths():
    def search_path():
        with connection.cursor() as cursor:
            return cursor.execute("SELECT current_setting('search_path') FROM pg_sleep(0.05)").fetchone()[0]

    return set(race([search_path] * 2 * SERVER_CONNECTIONS))


@pytest.mark.parametrize(
    ("command", "pgbouncer"), [("backup", ""), ("backup", AS_IF_BUSY), ("restore", "")], indirect=["pgbouncer"]
)
def test_a_dump_is_refused_before_it_can_empty_the_shops_search_path(command, pgbouncer, tmp_path):
    search_paths()  # Opens every server connection.
    (tmp_path / "database-20300101T000000Z.dump").touch()
    with pytest.raises(CommandError, match="pooler such as PgBouncer"):
        call_command(command, tmp_path, only="database")
    assert search_paths() == {'"$user", public'}


@pytest.mark.parametrize("pgbouncer", [AS_IF_BUSY], indirect=True)
def test_control_without_that_check_it_does(pgbouncer, tmp_path, monkeypatch):
    search_paths()
    monkeypatch.setattr(dumps, "require_own_session", lambda: None)
    dumps.dump(tmp_path)
    assert search_paths() - {'"$user", public'}


def test_prepare_warns_of_a_pooler():
    [warning] = check_servers()
    assert ("PgBouncer" in warning.msg, warning.is_serious()) == (True, False)
