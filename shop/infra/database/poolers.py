"""Tell a pooler in transaction mode from PostgreSQL, and from a proxy that gives each client a session of its own."""

from typing import Any

import psycopg

TURNS = (0, 0, 1, 0, 1, 1) * 3  # Uneven, so that no order of lending can give each client the same session always.


def shares_sessions(options: dict[str, Any]) -> bool:
    """Whether two clients' statements end up in one session, or one client's in two."""
    with psycopg.connect(**options, autocommit=True) as one, psycopg.connect(**options, autocommit=True) as other:
        seen = {(turn, (one, other)[turn].execute("SELECT pg_backend_pid()").fetchall()[0]) for turn in TURNS}
    return not len(seen) == len({session for _, session in seen}) == 2
