import os
from datetime import timedelta

import requests
from django.utils import timezone

from shop.infra.jobs.models import JobRun
from shop.infra.outbox.models import OutboxMessage
from tests.dashboard.staff import signed_in_as, write_order
from tests.infra.jobs.cluster import cluster  # noqa: F401
from tests.support.own_servers import INBOX
from tests.support.patience import wait_until
from tests.support.selling import make_sale


def test_a_real_worker_finds_the_job_runs_it_when_due_and_sends_its_mail(cluster):  # noqa: F811
    packer = signed_in_as("Fulfilment").user
    late = write_order(make_sale(stock=1), status="paid", paid_at=timezone.now() - timedelta(days=30))
    cluster.beat()
    cluster.worker("chase_unshipped", "relay_outbox", WORKER_CONCURRENCY="1")

    runs = JobRun.objects.filter(job="chase_unshipped")
    first = wait_until(runs.first)
    time = timezone.localtime(first.scheduled_for)
    assert (time.hour, time.minute, time.isoweekday() <= 5) == (9, 0, True)

    week_before = time - timedelta(weeks=1)
    runs.filter(pk=first.pk).update(scheduled_for=week_before, due_at=week_before)
    wait_until(OutboxMessage.objects.filter(state="done").first)
    [mail] = requests.get(f"{os.environ[INBOX]}/api/v1/search", {"query": f"to:{packer.email}"}).json()["messages"]
    assert mail["Snippet"] == late.number
    assert sorted(runs.values_list("state", flat=True)) == ["done", "waiting"]
