import pytest

from shop.infra.storage import media


@pytest.fixture
def stored(transactional_db):
    """Lists the files that this test has put in S3. A transaction around the test would time out on a slow upload."""
    media().ensure_bucket()

    def names():
        return {each.key for each in media().bucket.objects.all()}

    before = names()
    return lambda: names() - before
