import io
import logging

import pytest

from shop.monitoring.logs.formats import Json
from shop.monitoring.logs.scrubbing import Scrub


@pytest.fixture
def written():
    """What the shop logs from now on, as a server would write it."""
    handler = logging.StreamHandler(io.StringIO())
    handler.addFilter(Scrub())
    handler.setFormatter(Json())
    logging.root.addHandler(handler)
    yield handler.stream.getvalue
    logging.root.removeHandler(handler)
