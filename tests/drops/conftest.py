import pytest

from tests.dashboard.staff import signed_in_as


@pytest.fixture(autouse=True)
def real_commits(transactional_db):
    pass


@pytest.fixture
def manager():
    """Emptying the database after another test took the roles too."""
    from shop.dashboard.roles import install_roles

    install_roles(using="default")
    return signed_in_as("Sale manager")
