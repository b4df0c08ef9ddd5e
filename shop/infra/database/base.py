"""What Django loads for `ENGINE`."""

from typing import Any

import psycopg
from django.db.backends.postgresql import base

from .outages import server_at


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        # Or each request would hold its thread for as long as the pool makes it wait.
        if trouble := server_at(conn_params).trouble():
            raise psycopg.OperationalError(f"PostgreSQL is not answering: {trouble}")
        return super().get_new_connection(conn_params)
