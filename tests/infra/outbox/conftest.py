from unittest import mock

import pytest

from shop.infra.outbox.messages import BACKGROUND, HANDLERS
from tests.infra.jobs.cluster import cluster  # noqa: F401


@pytest.fixture(autouse=True)
def forget_handlers(transactional_db):
    with mock.patch.dict(HANDLERS):
        yield
    BACKGROUND.intersection_update(HANDLERS)
