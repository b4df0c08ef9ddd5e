"""Let NGINX keep a response for everyone. It does so only at the addresses in deploy/nginx/site.conf."""

from datetime import datetime


def shared_for_a_second(read_at: datetime, *, while_refilling: int) -> dict[str, str]:
    """Headers for a response with nothing personal in it. It may be used for some more seconds during a refill."""
    return {
        # Until the end of this second. NGINX counts in whole seconds, so "for 1 s" could last for two.
        "X-Accel-Expires": f"@{int(read_at.timestamp())}",
        "Cache-Control": f"public, max-age=1, stale-while-revalidate={while_refilling}",
    }
