"""What must hold in the database before the shop runs on it."""

from django.conf import settings
from django.db import OperationalError, connection
from django.utils.module_loading import import_string

from shop.infra.compiled import build_all
from shop.infra.probes.readiness import missing_migrations


def run_start_steps() -> None:
    """One that finds the database unfit ends the process, and says why. Readiness sees to a missing migration."""
    if not missing_migrations():
        for path in settings.AT_START:
            import_string(path)()


def run_start_steps_before_forking() -> None:
    try:
        run_start_steps()
        build_all()
    except OperationalError:
        pass  # A node must be able to start while PostgreSQL is away.
    finally:
        connection.close()
        connection.close_pool()  # type: ignore[attr-defined]
