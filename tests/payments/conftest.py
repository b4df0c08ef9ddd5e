import pytest

from deploy.local.ports import HOST, free_port
from tests.support.gateway import DemoProvider
from tests.support.paying import Till


@pytest.fixture
def till(transactional_db, tmp_path, settings):
    """With a provider of its own, since the audit would find another test's money."""
    with DemoProvider(tmp_path, webhook_url=f"http://{HOST}:{free_port()}/") as provider:
        provider.behave(webhook="never")
        for name, value in provider.settings.items():
            setattr(settings, name, value)
        yield Till(provider)
