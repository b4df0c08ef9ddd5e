import atexit
import gc
import os

# Here, since Gunicorn imports its worker's class, and with it some of the shop, before the application.
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

atexit.register(gc.freeze)  # Or Python spends half a second collecting Django's objects as each process exits.
