import pytest

from tests.support.api import Shopper


@pytest.fixture
def shopper(transactional_db):
    return Shopper()
