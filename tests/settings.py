import os

if "DATABASE_URL" not in os.environ:
    raise SystemExit("The tests need their servers. Run them with ./dev test")

from config.settings import *  # noqa: F403
from config.settings import DATABASES

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

# Race tests run their buyers as threads of this one process.
DATABASES["default"]["OPTIONS"]["pool"]["max_size"] = 64
