import math
from collections.abc import Iterator

from django.utils import timezone
from prometheus_client.core import Metric

from shop.monitoring.metrics.readings import gauge

from .models import LastBackup


def backups() -> Iterator[Metric]:
    ages = dict.fromkeys(LastBackup.Part.values, math.inf)
    ages |= {each.part: (timezone.now() - each.taken_at).total_seconds() for each in LastBackup.objects.all()}
    yield gauge("backup_age_seconds", "The age of the last backup, or +Inf if there was none.", ages, by="part")
