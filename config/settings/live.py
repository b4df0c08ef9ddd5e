"""Live nodes, which hold the WebSockets."""

from config import env

LIVE_MAX_SOCKETS = env.whole_number("LIVE_MAX_SOCKETS", 10_000, most=1_000_000)
env.whole_number("LIVE_CONCURRENCY", 1, most=256)  # Gunicorn reads it, but would answer with a traceback.
