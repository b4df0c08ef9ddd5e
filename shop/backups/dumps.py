"""The database, through PostgreSQL's own pg_dump and pg_restore."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from django.core.management import call_command
from django.db import connection
from psycopg import pq
from psycopg.conninfo import make_conninfo

from shop.infra import quarantine
from shop.infra.database.poolers import shares_sessions

from . import BackupError

LOCK_WAIT_MS = 60_000  # pg_dump lifts the role's timeouts, and would wait for ever.
DRAFT_PREFIX = ".unfinished-dump-"
ABANDONED_AFTER = 24 * 3600
NAME = "database-%Y%m%dT%H%M%SZ.dump"


def in_folder(folder: Path) -> list[Path]:
    """Oldest first."""
    return sorted(folder.glob("database-*Z.dump"))


def newest_time(folder: Path) -> datetime | None:
    """By the name, which a copy keeps."""
    for path in reversed(in_folder(folder)):
        with suppress(ValueError):
            return datetime.strptime(path.name, NAME).replace(tzinfo=UTC)
    return None


def require_own_session() -> None:
    """pg_dump and pg_restore empty their session's search_path, and a pooler would pass that session to the shop."""
    with connection.wrap_database_errors:
        if shares_sessions(connection.get_connection_params()):
            raise BackupError(
                "DATABASE_URL leads to a pooler such as PgBouncer, through which a dump would break the running shop. "
                "Give this command the address of PostgreSQL itself."
            )


def dump(folder: Path) -> Path:
    """One moment of the database, taken while the shop goes on selling."""
    require_own_session()
    path = folder / datetime.now(UTC).strftime(NAME)
    _remove_abandoned_drafts(folder)
    with tempfile.TemporaryDirectory(dir=folder, prefix=DRAFT_PREFIX) as drafts:
        options = ["--format=custom", f"--lock-wait-timeout={LOCK_WAIT_MS}", f"--exclude-table={quarantine.TABLE}"]
        _run("pg_dump", *options, f"--file={drafts}/dump")
        (draft := Path(drafts, "dump")).chmod(0o600)
        return draft.replace(path)


def require_empty_database() -> None:
    if tables := set(connection.introspection.table_names()) - {quarantine.TABLE}:
        raise BackupError(
            f"The database {connection.settings_dict['NAME']!r} has {len(tables)} tables. "
            "A restore overwrites nothing: create an empty database, and name it in DATABASE_URL."
        )


def load(path: Path) -> None:
    """All of the dump or none of it. Its tables then belong to the role in DATABASE_URL."""
    _run("pg_restore", "--single-transaction", "--no-owner", "--no-privileges", str(path.resolve()))
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")
    # A dump has no settings of the role, and so no timeouts. It may also be older than this code.
    call_command("migrate", interactive=False, verbosity=0)


def _remove_abandoned_drafts(folder: Path) -> None:
    """A backup that was killed leaves its draft. A recent one may be another backup's, still under way."""
    for drafts in folder.glob(f"{DRAFT_PREFIX}*"):
        if time.time() - drafts.stat().st_mtime > ABANDONED_AFTER:
            shutil.rmtree(drafts)


def _run(program: str, *arguments: str) -> None:
    """With every option that the shop connects with."""
    known = {option.keyword.decode() for option in pq.Conninfo.get_defaults()}
    options = {name: value for name, value in connection.get_connection_params().items() if name in known}
    environment = dict(os.environ)
    with tempfile.NamedTemporaryFile("w") as service:
        # Other users can read a command line. libpq has no variable for the password of a client's key.
        if "password" in options:
            environment["PGPASSWORD"] = str(options.pop("password"))
        if "sslpassword" in options:
            print(f"[backup]\nsslpassword={options.pop('sslpassword')}", file=service, flush=True)
            environment |= {"PGSERVICEFILE": service.name, "PGSERVICE": "backup"}
        command = [program, f"--dbname={make_conninfo(**options)}", "--no-password", *arguments]
        try:
            result = subprocess.run(command, env=environment, capture_output=True, text=True)
        except FileNotFoundError:
            raise BackupError(f"{program} is not on PATH. Install PostgreSQL's client, as new as the server.") from None
    if result.returncode:
        raise BackupError(result.stderr.strip() or f"{program} ended with status {result.returncode}.")
