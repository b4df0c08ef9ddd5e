import pytest

from shop.checkout.strategies import STRATEGIES


@pytest.fixture(autouse=True)
def real_commits(transactional_db):
    pass


@pytest.fixture(params=STRATEGIES)
def strategy(request, settings):
    settings.CHECKOUT_STRATEGY = request.param
    return request.param
