import socket
import time

from deploy.local.ports import HOST


def wait_until(condition, what="it happens", *, seconds=120):
    """Returns the condition's first true value. There is time for processes to start on a busy machine."""
    began = time.monotonic()
    while not (result := condition()):
        waited = time.monotonic() - began
        assert waited < seconds, f"gave up waiting until {what}"
        time.sleep(min(0.1, 0.01 + waited / 50))
    return result


def soon(condition):
    """For what must not be left to a lease that runs out."""
    return wait_until(condition, seconds=30)


def listens(port):
    """A condition."""

    def ready():
        with socket.socket() as probe:
            return probe.connect_ex((HOST, port)) == 0

    return ready
