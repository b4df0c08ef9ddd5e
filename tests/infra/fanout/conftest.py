import pytest

from tests.infra.redis.conftest import secured  # noqa: F401

from .nodes import running_node


@pytest.fixture(scope="module")
def node():
    with running_node() as node:
        yield node
