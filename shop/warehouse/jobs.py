from datetime import timedelta

from django.utils import timezone

from shop.infra.jobs import Run, job
from shop.infra.jobs.work import delete_in_batches

from . import shipping  # noqa: F401  Workers need its handler.
from .models import Delivery, Parcel, TrackingFile
from .webhooks import sending  # noqa: F401  Every process needs its listener.

KEPT = timedelta(days=30)


@job(every=timedelta(hours=1), sweep=True)
def prune_warehouse(run: Run) -> None:
    """The webhooks' log, and tracking files."""
    start = timezone.now() - KEPT
    delete_in_batches(Delivery.objects.filter(happened_at__lt=start).exclude(state=Delivery.State.WAITING))
    delete_in_batches(Parcel.objects.filter(file__uploaded_at__lt=start))
    TrackingFile.objects.filter(uploaded_at__lt=start).delete()
