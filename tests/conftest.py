import pytest
from django.core.cache import caches


@pytest.fixture(autouse=True)
def empty_redis():
    for alias in ("default", "state"):
        caches[alias].clear()
