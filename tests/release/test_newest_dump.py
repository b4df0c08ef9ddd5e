"""The newest dump has one of everything that its release could store. What it lacks belongs in the used shop."""

import re

from . import dumps, promises

EMPTY_TABLES = {
    "account_emailconfirmation": "django-allauth's, for links. The shop confirms addresses by codes, in the session.",
    "accounts_user_user_permissions": "Django's own. Staff get their rights from roles.",
}
IDLE_HANDLERS = {
    "follow_notice": "The demo gateway sends no notices.",
    "send_refund": "Only 0.1.0 wrote these, and its dump has one.",
}


def stored_tables():
    """Each table's rows, with their values as pg_dump wrote them."""
    text = (dumps.RELEASES[-1] / "database.sql").read_text()
    return {
        table: [dict(zip(columns.split(", "), row.split("\t"), strict=True)) for row in rows.splitlines()]
        for table, columns, rows in re.findall(r"(?ms)^COPY public\.(\w+) \((.*?)\) FROM stdin;\n(.*?)^\\\.$", text)
    }


def test_every_table_has_a_row():
    assert {table for table, rows in stored_tables().items() if not rows} == set(EMPTY_TABLES)


def test_every_handler_has_a_message_waiting():
    promised = promises.read(promises.FOLDER / "handlers.txt")
    handlers = {line.removeprefix("handler ") for line in promised if line.startswith("handler ")}
    waiting = {row["handler"] for row in stored_tables()["outbox_outboxmessage"] if row["state"] == "waiting"}
    assert handlers - waiting == set(IDLE_HANDLERS)
