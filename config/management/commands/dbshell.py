import contextlib
import os
from typing import Any

from django.core.management.commands import dbshell
from django.db import OperationalError, connections

from shop.infra import pauses


class Command(dbshell.Command):
    def handle(self, **options: Any) -> None:
        """With no limit on a query or a pause. PgBouncer would refuse a connection that asked for that."""
        with contextlib.suppress(OperationalError), connections[options["database"]].cursor() as cursor:
            if not pauses.is_pooled(cursor.connection):
                lifted = [f"-c {name}=0" for name in pauses.TIMEOUTS]
                os.environ["PGOPTIONS"] = " ".join([*lifted, os.environ.get("PGOPTIONS", "")])
        super().handle(**options)
