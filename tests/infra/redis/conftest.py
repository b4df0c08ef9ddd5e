import pytest

from tests.infra.locks.conftest import fresh_process, name  # noqa: F401

from .secured import SecuredServers


@pytest.fixture(scope="package")
def secured(tmp_path_factory):
    with SecuredServers(tmp_path_factory.mktemp("secured")) as servers:
        yield servers
