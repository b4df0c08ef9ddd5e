import pytest

from shop.checkout.strategies import STRATEGIES
from tests.payments.conftest import till  # noqa: F401


@pytest.fixture(autouse=True)
def real_commits(transactional_db):
    pass


@pytest.fixture(params=[*STRATEGIES, "tests.entries.lines.OwnStrategy"])
def strategy(request, settings):
    settings.CHECKOUT_STRATEGY = request.param
