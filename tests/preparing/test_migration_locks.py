"""A migration of two tables, against a request that uses them in the other order."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psycopg
import pytest
from django.apps import apps
from django.core.management import call_command
from django.core.management.commands import migrate
from django.db import OperationalError, connection, migrations, models, transaction
from django.db.migrations.state import ProjectState

from shop.preparing.migration_locks import ALTERED, POINTED_AT, tables_of

WAITS = "SELECT FROM pg_locks WHERE relation = 'auth_permission'::regclass AND NOT granted"


class TwoTables(migrations.Migration):
    operations = [
        migrations.AddField("group", "note", models.TextField(null=True)),
        migrations.AddField("permission", "note", models.TextField(null=True)),
    ]


@pytest.fixture
def run_migration(transactional_db, monkeypatch):
    """Through the command, whose plan is this one migration. Returns the lock timeout that it ended with."""
    migration, state, seen = TwoTables("two_tables", "auth"), ProjectState.from_apps(apps), []

    def handle(command, **options):
        command.verbosity = 0
        command.migration_progress_callback("apply_start", migration)
        with connection.schema_editor() as editor, connection.cursor() as cursor:
            migration.apply(state, editor)
            seen.extend(cursor.execute("SHOW lock_timeout").fetchone())
            transaction.set_rollback(True)

    def run(command):
        try:
            call_command(command)
            return seen[0]
        finally:
            connection.close()

    monkeypatch.setattr(migrate.Command, "handle", handle)
    return run


@contextmanager
def request_in_the_way(run_migration, command):
    """Yields the request, which has the second table, once the migration waits for it."""
    names = {"NAME": "dbname", "USER": "user", "PASSWORD": "password", "HOST": "host", "PORT": "port"}
    address = {theirs: connection.settings_dict[ours] for ours, theirs in names.items()}
    with ThreadPoolExecutor(1) as thread, psycopg.connect(**address) as request:
        request.execute("SELECT FROM auth_permission")
        migrating = thread.submit(run_migration, command)
        while not (request.execute(WAITS).rowcount or migrating.done()):
            pass
        yield request, migrating


def test_neither_a_migration_nor_a_request_is_ended_by_the_other(run_migration):
    with request_in_the_way(run_migration, "migrate") as (request, migrating):
        request.execute("SELECT FROM auth_group")
    with connection.cursor() as cursor:
        assert (migrating.result(),) == cursor.execute("SHOW lock_timeout").fetchone()


def test_control_djangos_own_command_deadlocks(run_migration):
    with pytest.raises((psycopg.errors.DeadlockDetected, OperationalError), match="deadlock"):  # noqa: PT012
        with request_in_the_way(run_migration, migrate.Command()) as (request, migrating):
            request.execute("SELECT FROM auth_group")
        migrating.result()


def test_a_migration_still_gives_up_on_a_table_that_stays_busy(run_migration):
    with request_in_the_way(run_migration, "migrate") as (_, migrating):
        assert "lock timeout" in str(migrating.exception())


def test_a_table_that_is_only_pointed_at_stays_readable():
    class Migration(migrations.Migration):
        operations = [
            migrations.CreateModel("Note", [("kind", models.ForeignKey("contenttypes.contenttype", models.CASCADE))]),
            migrations.AddField("group", "note", models.ForeignKey("auth.note", models.CASCADE)),
        ]

    assert tables_of(Migration("notes", "auth")) == {"django_content_type": POINTED_AT, "auth_group": ALTERED}
