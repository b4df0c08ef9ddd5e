import pytest
from django.core.cache import caches
from django.db import connection
from django.test import TransactionTestCase

from tests.support.emptying import empty_database

TransactionTestCase._fixture_teardown = empty_database


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup):
    """Connections that the pool opened before `migrate` lack the timeouts that it stores on the role."""
    connection.close()
    connection.close_pool()


@pytest.fixture(autouse=True)
def empty_redis():
    for alias in ("default", "state"):
        caches[alias].clear()
