import pytest

from tests.dashboard.staff import signed_in_as
from tests.payments.conftest import till  # noqa: F401
from tests.support.selling import make_sale

from .receiver import Receiver


@pytest.fixture
def sale(transactional_db):
    return make_sale(stock={"A": 20, "B": 20}, limit=None, shipping_fee=500)


@pytest.fixture
def packer(transactional_db):
    return signed_in_as("Fulfilment")


@pytest.fixture
def receiver():
    with Receiver() as running:
        yield running
