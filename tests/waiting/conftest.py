import pytest

from shop.waiting import line


@pytest.fixture(autouse=True)
def real_commits(transactional_db):
    pass


@pytest.fixture(autouse=True)
def no_outage(monkeypatch):
    """No clock ticks in these tests, so a silence is an outage only if it is `OUTAGE` long."""
    monkeypatch.setattr(line, "OUTAGE_SECONDS", 1_000_000)
