"""However pytest is started, it gets servers of its own: tests empty Redis, and the shell's may be a real shop's."""

import atexit
import os
from contextlib import ExitStack

from deploy.local import application, lifecycle
from deploy.local.places import ROOT
from deploy.local.stack import user_settings

STARTED = "TESTS_HAVE_OWN_SERVERS"  # Tells a pytest that a test has started to share them.
INBOX = "TESTS_INBOX"  # Mailpit's address, for mail that another process sends.

# Kept here, since a forked child drops its exit handlers, and collecting this would stop the servers.
_running = ExitStack()


def use_own_servers():
    if STARTED in os.environ:
        return
    chosen = user_settings()
    for name in chosen:  # The user's settings could also change what the tests prove.
        os.environ.pop(name, None)
    os.environ |= {"ENV_FILE": os.devnull, "PYTHONPATH": str(ROOT)}

    atexit.register(_running.close)
    topology = {"REDIS_TOPOLOGY": chosen.get("REDIS_TOPOLOGY", "single")}
    stack = _running.enter_context(lifecycle.temporary_servers(topology))
    os.environ |= application.environment(stack) | {"DJANGO_SETTINGS_MODULE": "tests.settings", STARTED: "yes"}
    os.environ[INBOX] = f"http://127.0.0.1:{stack.port('mail')}"
