"""An endpoint that burns CPU, and says which process did."""

import os
import time
from wsgiref.types import StartResponse, WSGIEnvironment

BURN_SECONDS = 0.002


def application(environ: WSGIEnvironment, start_response: StartResponse) -> list[bytes]:
    until = time.thread_time() + BURN_SECONDS
    while time.thread_time() < until:
        sum(range(1000))  # Holds the GIL, as a view does.
    body = b"%d;" % os.getpid()
    start_response("200 OK", [("Content-Length", str(len(body)))])
    return [body]
