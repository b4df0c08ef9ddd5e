"""These tests go through NGINX and two Gunicorn nodes, as `./dev up` runs them."""

import pytest

from deploy.local.lifecycle import temporary_stack
from tests.support.browser import browser  # noqa: F401
from tests.support.monitoring import TOKEN
from tests.support.running_shop import RunningShop


@pytest.fixture(scope="package")
def shop():
    with temporary_stack({"WEB_CONCURRENCY": "2", "MONITOR_TOKEN": TOKEN}) as stack:
        yield RunningShop(stack)
