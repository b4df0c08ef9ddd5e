"""For test_pauses.py to run, and to answer at pdb's prompt."""

from django.db import connection


def test_the_limit_goes_when_the_pause_begins(db):
    def limit():
        return connection.cursor().execute("SHOW idle_in_transaction_session_timeout").fetchone()[0]

    assert limit() == "5s"
    breakpoint()
    assert limit() == "0"
