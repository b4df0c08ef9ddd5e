from contextlib import ExitStack

import pytest
from django.core.management import call_command

from config import settings as real_settings
from shop.infra.storage import media
from shop.warehouse.models import Webhook
from tests.support.paying import running_till
from tests.warehouse.receiver import Receiver

from . import dumps


@pytest.fixture(scope="module", params=dumps.RELEASES, ids=lambda folder: folder.name)
def migrated(request, django_db_blocker):
    dump = dumps.Dump(request.param)
    with django_db_blocker.unblock(), dumps.another_database("upgraded"):
        dump.load_database()
        call_command("migrate", verbosity=0)
        yield dump


@pytest.fixture
def facts(migrated, receiver):
    """The upgraded shop, in a copy of this test's own."""
    with dumps.another_database("upgraded_copy", template="upgraded"):
        migrated.load_redis()
        Webhook.objects.update(url=receiver.url)
        yield migrated.facts


@pytest.fixture
def till(migrated, facts, open_till, tmp_path):
    migrated.load_gateway(tmp_path)
    return open_till()


@pytest.fixture
def receiver():
    with Receiver() as running:
        yield running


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
