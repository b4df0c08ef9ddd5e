import logging

from .gateways import get_gateway

log = logging.getLogger(__name__)


def warn_of_test_key() -> None:
    if get_gateway().is_test:
        log.warning("payments_are_tests", extra={"problem": "The gateway has a test key, so test cards can buy stock."})
