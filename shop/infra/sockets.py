import select


def has_input(descriptor: int) -> bool:
    """Whether a read would return at once, with bytes or with the connection's end."""
    poller = select.poll()
    poller.register(descriptor, select.POLLIN)
    return bool(poller.poll(0))
