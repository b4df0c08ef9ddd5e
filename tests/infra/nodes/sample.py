"""The shop, with a page that names its release and one that holds its thread until a test lets it go."""

import os
import time
import uuid
from pathlib import Path

from config.wsgi import application as shop


def release(name):
    def application(environ, start_response):
        if environ["PATH_INFO"] not in ("/release", "/hold"):
            return shop(environ, start_response)
        if environ["PATH_INFO"] == "/hold":
            (held := Path(os.environ["SAMPLE_FOLDER"], f"held.{uuid.uuid4()}")).touch()
            while held.exists():
                time.sleep(0.02)
        start_response("200 OK", [("Content-Length", str(len(name)))])
        return [name.encode()]

    return application
