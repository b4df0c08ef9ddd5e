import sys

from tests.support.own_servers import use_own_servers

use_own_servers()

from config.settings import *  # noqa: E402, F403
from config.settings import DATABASES  # noqa: E402

TEST_RUNNER = "tests.support.django_runner.Runner"

# Tests meet the timeouts that a node does, unless an editor's debugger is attached. conftest.py sees to pdb.
ALLOW_PAUSES = "pydevd" in sys.modules

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

# Race tests run their buyers as threads of this one process.
DATABASES["default"]["OPTIONS"]["pool"]["max_size"] = 64
