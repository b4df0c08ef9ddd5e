import math
from datetime import UTC, datetime, timedelta

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from shop.backups.dumps import NAME
from shop.infra.storage import media

from .test_figures import scrape  # noqa: F401

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def ages(scrape):  # noqa: F811
    media().ensure_bucket()
    return lambda: [scrape()("backup_age_seconds", part=part) for part in ("database", "media")]


def test_only_a_backup_that_worked_counts(ages, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("PATH", str(tmp_path))
        with pytest.raises(CommandError, match="not on PATH"):
            call_command("backup", tmp_path)
    assert ages() == [math.inf, math.inf]
    call_command("backup", tmp_path, only="database")
    database, pictures = ages()
    assert (database < 600, pictures) == (True, math.inf)


def test_a_dump_that_was_made_outside_counts_from_its_own_time(ages, tmp_path):
    (tmp_path / (datetime.now(UTC) - timedelta(hours=5)).strftime(NAME)).touch()
    call_command("backup", tmp_path, only="media")
    assert [age // 3600 for age in ages()] == [5, 0]


def test_a_backup_works_before_this_releases_migrations(tmp_path, capsys):
    with connection.cursor() as cursor:
        cursor.execute("ALTER TABLE backups_lastbackup RENAME TO not_yet")
        try:
            call_command("backup", tmp_path, only="database")
        finally:
            cursor.execute("ALTER TABLE not_yet RENAME TO backups_lastbackup")
    assert "Monitors will not hear of this backup" in capsys.readouterr().err
    assert len(list(tmp_path.glob("*.dump"))) == 1
