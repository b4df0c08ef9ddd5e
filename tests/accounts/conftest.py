import pytest

from tests.support.people import OnApi, OnPages


@pytest.fixture(params=[OnPages, OnApi], ids=["pages", "api"])
def person(request, transactional_db):
    """Call it for another browser, or another client."""
    return request.param
