import pytest
from django.core.cache import caches
from django.test import TransactionTestCase

from tests.support.emptying import empty_database

TransactionTestCase._fixture_teardown = empty_database


@pytest.fixture(autouse=True)
def empty_redis():
    for alias in ("default", "state"):
        caches[alias].clear()
