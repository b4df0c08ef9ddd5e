"""For every test: those in tests/, and those in apps of your own."""

import itertools
import os

import pytest
from django.core.cache import caches
from django.db import connection
from django.test import TransactionTestCase
from hypothesis import HealthCheck, core, settings
from hypothesis.internal.conjecture import providers
from hypothesis.vendor.pretty import RepresentationPrinter

from shop.infra.pauses import allow_pauses
from tests.support.emptying import empty_database
from tests.support.own_servers import STARTED

if STARTED not in os.environ:
    raise pytest.UsageError("The tests empty their servers, so they run only with --ds=tests.settings.")

TransactionTestCase._fixture_teardown = empty_database

# The same examples on every run, and no verdict that depends on the machine's speed.
settings.register_profile("repeatable", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.register_profile(
    "explore", settings.get_profile("repeatable"), derandomize=False, max_examples=1000, print_blob=True
)
settings.load_profile("repeatable")  # Unless --hypothesis-profile names the other.


def pytest_enter_pdb():
    """Most tests run in a transaction, which PostgreSQL would end five seconds into the pause."""
    allow_pauses()


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup):
    """Connections that the pool opened before `migrate` lack the timeouts that it stores on the role."""
    connection.close()
    connection.close_pool()


@pytest.fixture(scope="session", autouse=True)
def reproducible_examples():
    """Neither of these has a setting."""
    with pytest.MonkeyPatch.context() as patch:
        # Schemathesis puts in a printer that prints nothing, for every test's failing example.
        patch.setattr(core, "RepresentationPrinter", RepresentationPrinter)
        if settings.default.derandomize:
            # Hypothesis draws on the literals in loaded modules, so a test alone would differ from one in the suite.
            patch.setattr(providers, "_get_local_constants", providers.Constants)
        yield


_seconds = itertools.count()


@pytest.fixture(autouse=True)
def nothing_is_recent(monkeypatch):
    """A test looks as soon as it has changed something, so each of its looks comes in a new second."""
    monkeypatch.setattr("shop.infra.recent.monotonic", _seconds.__next__)


@pytest.fixture(autouse=True)
def empty_redis():
    for alias in ("default", "state", "template_fragments"):
        caches[alias].clear()
