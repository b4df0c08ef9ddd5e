import time
from collections.abc import Callable

from deploy.local.errors import DevError


class TookTooLong(DevError):
    pass


def wait_for[T](what: str, condition: Callable[[], T | None], seconds: float = 60) -> T:
    """The condition's first true result."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TookTooLong(f"gave up after {seconds:.0f} s of waiting for {what}")
        time.sleep(0.05)
    return result
