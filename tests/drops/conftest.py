import pytest

from tests.dashboard.staff import signed_in_as


@pytest.fixture(autouse=True)
def real_commits(transactional_db):
    pass


@pytest.fixture
def manager():
    return signed_in_as("Sale manager")
