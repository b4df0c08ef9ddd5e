"""Gunicorn for the demo provider: `gunicorn --config=python:shop.payments.demo_provider.gunicorn`."""

import sys

from .fields import Invalid
from .settings import Settings

try:
    Settings.from_environment()
except Invalid as invalid:
    sys.exit(str(invalid))  # One plain line, where a worker that fails to boot would print a traceback.

wsgi_app = "shop.payments.demo_provider.wsgi"

# One process, because its behaviour is set in memory. A slow call holds a thread; they are made as needed.
workers = 1
worker_class = "gthread"
threads = 512
worker_connections = 2048

keepalive = 75
graceful_timeout = 3
control_socket_disable = True
