from shop.infra.quarantine import is_quarantined

from .models import Sale


def pause_sales() -> None:
    """A restored shop's stock does not know what has been shipped since the backup."""
    if is_quarantined():
        Sale.objects.unfinished().update(paused=True)
