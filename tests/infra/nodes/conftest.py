import pytest

from .web_nodes import web_node


@pytest.fixture(scope="package")
def node(django_db_setup, tmp_path_factory):
    with web_node(tmp_path_factory.mktemp("node"), OVERLOAD_WAIT="0.5") as running:
        yield running
