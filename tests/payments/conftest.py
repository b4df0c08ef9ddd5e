import pytest
from django.test import override_settings

from tests.support.paying import running_till
from tests.support.stripe_till import StripeTill


@pytest.fixture
def till(transactional_db, tmp_path, settings):
    """With a provider of its own, since the audit would find another test's money."""
    with running_till(tmp_path, settings) as till:
        yield till


@pytest.fixture
def stripe_till(transactional_db):
    with StripeTill() as till, override_settings(**till.settings):
        yield till
