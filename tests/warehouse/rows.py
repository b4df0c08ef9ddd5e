"""A row for each of the warehouse's pages in the admin. The webhook is switched off, so nothing is ever called."""

from django.contrib.auth.models import Group
from django.utils import timezone

from shop.warehouse.keys import issue
from shop.warehouse.models import ApiKey, Batch, TrackingFile, Webhook


def one_of_each(order_id, user):
    webhook = Webhook.objects.create(url="https://a.example/", events=["paid"], is_active=False)
    issue(key := ApiKey(name="Depot", role=Group.objects.get(name="Viewer")))
    return {
        "webhook": webhook.pk,
        "delivery": webhook.deliveries.create(order_id=order_id, event="paid", happened_at=timezone.now()).pk,
        "api_key": key.pk,
        "batch": Batch.objects.create(sent_at=timezone.now(), sent_by=user, size=1).pk,
        "tracking_file": TrackingFile.objects.create(name="shipped.csv").pk,
    }
