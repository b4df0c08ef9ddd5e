import io
import logging

import pytest

from shop.infra.logs.formats import Json


@pytest.fixture
def written():
    """What the shop logs from now on, as a server would write it."""
    handler = logging.StreamHandler(io.StringIO())
    handler.setFormatter(Json())
    logging.root.addHandler(handler)
    yield handler.stream.getvalue
    logging.root.removeHandler(handler)
