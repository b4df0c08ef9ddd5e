"""What Prometheus is told of locks. Their names are no label: there is no end to them."""

from prometheus_client import Counter, Histogram

BUCKETS = (0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)

_WAITS = Histogram("doorbuster_lock_wait_seconds", "Time spent asking for a Redis lock.", ["outcome"], buckets=BUCKETS)
GRANTED, TIMED_OUT, UNAVAILABLE = map(_WAITS.labels, ("granted", "timeout", "unavailable"))
LOSSES = Counter("doorbuster_lock_losses", "Redis locks that were lost while they were held.")
