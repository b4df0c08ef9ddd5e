import pytest

from shop.infra.probes.report import CHECKS
from tests.payments.conftest import till  # noqa: F401

from .scene import Scene


@pytest.fixture
def scene(till, monkeypatch):  # noqa: F811
    for name in ("workers", "jobs", "storage"):  # With no Celery running and no bucket made, /health/ is rightly a 503.
        monkeypatch.delitem(CHECKS, name)
    return Scene(till)
