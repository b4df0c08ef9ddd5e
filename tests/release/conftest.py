from contextlib import ExitStack

import pytest

from config import settings as real_settings
from shop.infra.storage import media
from tests.support.paying import running_till


@pytest.fixture
def real_passwords(settings):
    settings.PASSWORD_HASHERS = real_settings.PASSWORD_HASHERS


@pytest.fixture
def open_till(tmp_path, settings):
    """Call it to start the demo gateway on the records in `tmp_path`."""
    with ExitStack() as stack:
        yield lambda: stack.enter_context(running_till(tmp_path, settings))


@pytest.fixture
def new_objects():
    """Call it for the names that the test has added to the bucket. They are deleted afterwards."""
    media().ensure_bucket()
    before = {each.key for each in media().bucket.objects.all()}

    def added():
        return {each.key for each in media().bucket.objects.all()} - before

    yield added
    for name in added():
        media().delete(name)
