"""What Prometheus is told of checkout."""

from functools import cache

from prometheus_client import Counter, Histogram

from shop.infra.locks.metrics import BUCKETS

_OUTCOMES = Counter("doorbuster_checkouts", "Tries to order: placed, replayed, or a refusal's code.", ["outcome"])
_WRITES = Histogram(
    "doorbuster_checkout_write_seconds",
    "Time that the strategy took, with its waits for locks in Redis and PostgreSQL.",
    ["strategy"],
    buckets=BUCKETS,
)
FENCED = Counter("doorbuster_checkout_fenced", "Writes that PostgreSQL refused for an old lock token.")

outcome = cache(_OUTCOMES.labels)
writes = cache(_WRITES.labels)

# Prometheus cannot see a rise in a series that starts with it, and a sale may be over within one scrape.
for _name in (
    *("placed", "replayed", "sold_out", "all_held", "limit_reached", "not_open", "not_admitted"),
    *("busy", "unavailable", "server_error"),
):
    outcome(_name)
