"""docs/backup.md, from the backup to the first new order."""

import os
import stat
import time

import psycopg
import pytest
import requests
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection as database

from shop.backups import BackupError, dumps, objects
from tests.support.patience import wait_until

from . import files
from .buyers import Buyer, see_the_picture
from .installation import output


@pytest.mark.long
def test_a_shop_restored_into_an_empty_database_and_bucket_adds_up_and_sells(shop, tmp_path):
    shop.supervisor.stop(["worker", "beat"])
    paid, paying = Buyer(shop).verified().order().start_paying().pay(), Buyer(shop).verified().order().start_paying()
    backup = [str(tmp_path) if word.startswith("/var/lib/") else word for word in files.command_of("backup")]
    output(shop.execute(backup))
    [dump] = tmp_path.glob("*.dump")
    assert stat.S_IMODE(dump.stat().st_mode) == 0o600

    # Money that the backup knows nothing of.
    paying.pay()
    lost = Buyer(shop).verified().order().start_paying().pay()

    assert "overwrites nothing" in shop.manage("restore", tmp_path).stderr
    shop.supervisor.stop(["web", "live"])
    shop.move_to_empty_servers()
    output(shop.manage("restore", tmp_path))

    def mails_to_the_first_buyer():
        found = requests.get(f"{shop.local('mail')}/api/v1/search", {"query": f"to:{paid.email}"}, timeout=40)
        return found.json()["messages"]

    shop.start("web", "worker", "beat")
    assert paid.call("GET", "v1/sales/drop").json()["state"] == "paused"
    time.sleep(5 * settings.JOB_PULSE + 5)
    assert not mails_to_the_first_buyer()
    output(shop.manage("quarantine", "lift"))
    wait_until(mails_to_the_first_buyer, "the mail that waited")
    shop.supervisor.stop(["worker", "beat"])

    since = f"--since={time.strftime('%Y-%m-%d', time.gmtime(time.time() - 3600))}"
    found = shop.manage("reconcile", since)
    reference = lost.page.rpartition("/")[2]
    assert (found.returncode, found.stdout) == (1, f"{reference}\t$10.00\n")
    output(shop.manage("reconcile", since, "--refund", reference))

    shop.python("from shop.sales.models import Sale; Sale.objects.update(paused=False)")
    wait_until(lambda: paid.call("GET", "v1/sales/drop").json()["state"] == "open", "the sale to resume")
    assert (paid.status, paying.status) == ("paid", "paid")
    assert Buyer(shop).verified().order().start_paying().pay().status == "paid"
    # The lost account's id has gone to that new buyer, but its session has not.
    assert lost.call("GET", "v1/orders").status_code == 401
    assert "The audit is clean" in output(shop.manage("audit"))

    wait_until(lambda: see_the_picture(shop), "the picture, from the new bucket")
    assert see_the_picture(shop).headers["Content-Type"].startswith("image/")
    with psycopg.connect(shop.settings["DATABASE_URL"]) as connection:
        timeouts = {name: connection.execute(f"SHOW {name}").fetchone()[0] for name in settings.DATABASE_TIMEOUTS}
    assert timeouts == settings.DATABASE_TIMEOUTS


@pytest.fixture
def client_programs(monkeypatch):
    monkeypatch.setenv("PATH", str(files.TOOLS / "bin"))


def test_only_the_newest_dumps_are_kept(db, client_programs, tmp_path):
    old = [tmp_path / f"database-200{year}0101T000000Z.dump" for year in range(3)]
    for path in (*old, tmp_path / "mine.dump"):
        path.touch()
    call_command("backup", tmp_path, only="database", keep=2)
    assert [path.exists() for path in old] == [False, False, True]
    assert len(list(tmp_path.iterdir())) == 3


def test_a_backup_that_fails_leaves_no_dump_and_deletes_none(db, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    (old := tmp_path / "database-20000101T000000Z.dump").touch()
    with pytest.raises(CommandError, match="pg_dump is not on PATH"):
        call_command("backup", tmp_path, keep=1)
    assert list(tmp_path.iterdir()) == [old]


def test_a_backup_gives_up_on_a_table_that_stays_locked(db, client_programs, monkeypatch, tmp_path):
    monkeypatch.setattr(dumps, "LOCK_WAIT_MS", 100)
    with database.cursor() as cursor:
        cursor.execute("SET LOCAL idle_in_transaction_session_timeout = '60s'; LOCK TABLE django_migrations")
    with pytest.raises(CommandError, match="LOCK TABLE"):
        call_command("backup", tmp_path, only="database")


def test_the_draft_of_a_backup_that_was_killed_is_removed(db, client_programs, tmp_path):
    abandoned, under_way = drafts = [tmp_path / f"{dumps.DRAFT_PREFIX}{name}" for name in "ab"]
    for folder in drafts:
        folder.mkdir()
        (folder / "dump").touch()
    os.utime(abandoned, (0, 0))
    call_command("backup", tmp_path, only="database")
    assert (abandoned.exists(), under_way.exists()) == (False, True)


def test_a_folder_with_no_dump_is_refused(tmp_path):
    with pytest.raises(CommandError, match="There is no dump"):
        call_command("restore", tmp_path)


@pytest.mark.parametrize("name", ["../outside", "/outside", "products//a"])
def test_an_objects_name_cannot_lead_out_of_the_folder(name, tmp_path):
    with pytest.raises(BackupError, match="no file"):
        objects.path_of(tmp_path, name)
