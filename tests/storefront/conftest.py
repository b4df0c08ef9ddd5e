import pytest

from tests.support.selling import make_buyer


@pytest.fixture
def signed_in(client):
    client.force_login(make_buyer())
    return client
