import secrets
from concurrent.futures import ThreadPoolExecutor

import pytest

from shop.infra.locks.process import process

from .rivals import Rival


@pytest.fixture(autouse=True)
def fresh_process():
    process.reset()
    yield
    for grant in process.holdings.grants.values():
        grant.end()
    process.reset()


@pytest.fixture
def name():
    return f"test:{secrets.token_hex(4)}"


@pytest.fixture
def rival(name):
    rivals = []

    def start(name=name, **options):
        rivals.append(Rival(name, **options))
        return rivals[-1]

    yield start
    for each in rivals:
        each.kill()


@pytest.fixture
def threads():
    with ThreadPoolExecutor(16) as pool:
        yield pool
