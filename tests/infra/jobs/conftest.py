from unittest import mock

import pytest

from shop.infra.jobs.registry import JOBS

from .cluster import cluster  # noqa: F401


@pytest.fixture
def no_jobs(transactional_db):
    """Leave the shop's own jobs out, and forget those that the test declares."""
    with mock.patch.dict(JOBS, clear=True):
        yield
