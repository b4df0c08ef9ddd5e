"""Keep a lease alive for as long as its worker is."""

import contextlib
import logging
import threading
from collections.abc import Iterator

from django.conf import settings
from django.db import Error, connection

from .work import Work

logger = logging.getLogger(__name__)


@contextlib.contextmanager
def keep_lease(work: Work) -> Iterator[None]:
    ended = threading.Event()
    threading.Thread(target=_renew_until, args=(ended, work), name="lease", daemon=True).start()
    try:
        yield
    finally:
        ended.set()


def _renew_until(ended: threading.Event, work: Work) -> None:
    while not ended.wait(settings.JOB_LEASE / 4):
        try:
            if not work.renew():
                return
        except Error as error:
            logger.warning("lease_not_renewed", extra={"work": str(work), "error": error})
        finally:
            connection.close()
