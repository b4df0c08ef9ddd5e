from datetime import timedelta

from shop.infra.jobs import Run, job

from . import steps
from .models import Order


@job(every=timedelta(seconds=10), sweep=True)
def lapse_holds(run: Run) -> None:
    """Checkout and the sale page do this too, where it matters. This tidies the rest."""
    while steps.lapse_holds(Order.objects.all()):
        pass
