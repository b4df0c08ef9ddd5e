import atexit
import gc
import os

# Here, since Gunicorn imports its worker's class, and with it some of the shop, before the application.
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

gc.set_threshold(25_000)  # At Python's own, a fifth of each process's start goes on looking for garbage.
atexit.register(gc.freeze)  # Or Python spends half a second collecting Django's objects as each process exits.
