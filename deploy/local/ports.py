"""Free ports on loopback."""

import random
import socket
from collections import deque
from collections.abc import Collection

HOST = "127.0.0.1"

# Below the range that the kernel hands to outgoing connections, which could take a port between choice and use.
CANDIDATES = range(15000, 32000)
MOST_RESERVED = 100

_reserved: deque[socket.socket] = deque()


def is_free(port: int) -> bool:
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((HOST, port))
        except OSError:
            return False
    return True


def free_port(avoid: Collection[int] = ()) -> int:
    chooser = random.SystemRandom()  # Not the global generator, which a test may have seeded.
    while (port := chooser.choice(CANDIDATES)) in avoid or not (is_free(port) and _reserve(port)):
        pass
    return port


def _reserve(port: int) -> bool:
    """Hold the UDP port of the same number, so that a stack starting beside this one does not choose it too."""
    token = socket.socket(type=socket.SOCK_DGRAM)
    try:
        token.bind((HOST, port))
    except OSError:
        token.close()
        return False
    _reserved.append(token)
    if len(_reserved) > MOST_RESERVED:
        _reserved.popleft().close()
    return True
