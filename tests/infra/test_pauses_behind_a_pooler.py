"""What spares the shell must not pass, through PgBouncer, to a shopper's request."""

from django.db import connection

from .test_pauses import python
from .test_pgbouncer import pgbouncer  # noqa: F401

LOOK = """
from django.db import connection, transaction

def look():
    print(*connection.cursor().execute("SELECT current_setting('statement_timeout')").fetchone())

look()
with transaction.atomic():
    look()
connection.cursor().execute("VACUUM django_migrations")
print(*connection.connection.execute("SHOW statement_timeout").fetchone())  # Past Django, as the next client would.
"""


def test_the_shell_is_spared_one_transaction_at_a_time():
    url = "postgres://{USER}:{PASSWORD}@{HOST}:{PORT}/{NAME}".format(**connection.settings_dict)
    assert python("manage.py", "shell", "--no-imports", "--command", LOOK, DATABASE_URL=url) == ["0", "0", "10s"]
    assert python("manage.py", "dbshell", "--", "-Atc", "SHOW statement_timeout", DATABASE_URL=url) == ["10s"]
