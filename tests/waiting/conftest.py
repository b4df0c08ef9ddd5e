import pytest


@pytest.fixture(autouse=True)
def real_commits(transactional_db):
    pass
