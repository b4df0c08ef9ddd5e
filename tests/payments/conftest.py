import pytest

from tests.support.paying import running_till


@pytest.fixture
def till(transactional_db, tmp_path, settings):
    """With a provider of its own, since the audit would find another test's money."""
    with running_till(tmp_path, settings) as till:
        yield till
