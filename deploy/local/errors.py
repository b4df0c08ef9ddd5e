class DevError(Exception):
    """Something the user can put right. It is printed as one message, with no traceback."""
