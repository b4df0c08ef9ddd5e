"""Whether this node should be sent shoppers."""

from dataclasses import dataclass
from functools import cache

from django.db import Error, ProgrammingError, connection
from django.db.migrations.loader import MigrationLoader
from health_check.base import HealthCheck
from health_check.exceptions import ServiceUnavailable

from shop.infra import draining
from shop.infra.database.connections import leave_server

type Key = tuple[str, str]


@cache
def needed_migrations() -> dict[Key, set[Key]]:
    """Each with those that it squashes. Call it as the code is loaded: later, the files may be the next release's."""
    return {key: set(migration.replaces) for key, migration in MigrationLoader(None).graph.nodes.items()}


def missing_migrations() -> list[str]:
    """The database may have more than this release knows, as it does halfway through a deploy."""
    try:
        with connection.cursor() as cursor:
            applied = set(cursor.execute("SELECT app, name FROM django_migrations").fetchall())
    except ProgrammingError:
        applied = set()
    missing = [
        key for key, parts in needed_migrations().items() if key not in applied and not (parts and parts <= applied)
    ]
    return sorted(map(".".join, missing))


@dataclass
class Database(HealthCheck):  # type: ignore[misc]
    """django-health-check's own is content with a replica."""

    def run(self) -> None:
        try:
            with connection.cursor() as cursor:
                (read_only,) = cursor.execute("SHOW transaction_read_only").fetchone()
            if read_only == "on":
                leave_server(connection.connection)
                raise ServiceUnavailable("PostgreSQL takes no writes.")
        except Error as error:
            raise ServiceUnavailable("PostgreSQL is not answering, or takes no writes.") from error
        finally:
            connection.close()


@dataclass
class Migrations(HealthCheck):  # type: ignore[misc]
    def run(self) -> None:
        try:
            if missing := missing_migrations():
                raise ServiceUnavailable(f"{len(missing)} are not applied, among them {missing[0]}.")
        except Error as error:
            raise ServiceUnavailable("PostgreSQL is not answering.") from error
        finally:
            connection.close()  # Checks run in a thread that no request cleans up after.


async def readiness() -> tuple[int, str]:
    """A status and a line of text. Redis is left out: public pages work without it, and every node shares it."""
    for check in (Database(), Migrations()):
        if not draining.has_begun() and (await check.get_result()).error:
            return 503, f"failing: {type(check).__name__}"
    return (503, "shutting down") if draining.has_begun() else (200, "ok")
