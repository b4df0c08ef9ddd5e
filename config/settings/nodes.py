"""How a node shares its time between lanes, and how it stops. See docs/operating.md."""

from config import env

WEB_THREADS = env.whole_number("WEB_THREADS", 4, most=256)
env.whole_number("WEB_CONCURRENCY", 1, most=256)  # Gunicorn reads it, but would answer with a traceback.

# How many requests of each lane a worker runs at once. deploy/nginx/lanes.conf says which request is in which.
LANES = {
    **dict.fromkeys(["order", "join", "page", "cache", "staff", "webhook"], WEB_THREADS),
    **dict.fromkeys(["password", "staff_password"], 1),  # A hash takes a whole core.
    "gateway": 4 * WEB_THREADS,  # These mostly wait, with no database connection.
}
OVERLOAD_WAIT = env.seconds("OVERLOAD_WAIT", 2.5, least=0.1)
DRAIN_SECONDS = env.seconds("DRAIN_SECONDS", 5, least=0)
