"""Deliver a few messages at a time, so that a slow one holds up no other, and prune the old ones."""

import time
from collections import Counter
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from datetime import timedelta

from django.conf import settings
from django.db import connection

from shop.infra.jobs import Run, job
from shop.infra.jobs.work import State, delete_in_batches, retention_start

from .delivery import deliver, due_messages
from .models import OutboxMessage

# A backlog is left to the next run after this many seconds, so that a worker can stop when asked to.
SHIFT = 10

type InFlight = dict[Future[None], OutboxMessage]


@job(every=timedelta(seconds=2), sweep=True)
def relay_outbox(run: Run) -> None:
    shift_ends = time.monotonic() + SHIFT
    in_flight: InFlight = {}
    begun_in_shift: set[Future[None]] = set()
    with ThreadPoolExecutor(settings.OUTBOX_THREADS, thread_name_prefix="outbox") as threads:
        # A straggler makes the shift longer, since no other relay can start before it ends.
        while (in_shift := time.monotonic() < shift_ends) or begun_in_shift & in_flight.keys():
            if message := _next_message(in_flight):
                in_flight[future := threads.submit(_deliver_in_thread, message)] = message
                if in_shift:
                    begun_in_shift.add(future)
            elif in_flight:
                for future in wait(in_flight, timeout=1, return_when=FIRST_COMPLETED).done:
                    del in_flight[future]
                    future.result()
            else:
                return


def _next_message(in_flight: InFlight) -> OutboxMessage | None:
    if len(in_flight) >= settings.OUTBOX_THREADS:
        return None
    # No handler gets the last thread too: a mail server that hangs must not stop refunds.
    busy = Counter(message.handler for message in in_flight.values())
    greedy = [name for name, threads in busy.items() if threads >= max(1, settings.OUTBOX_THREADS - 1)]
    return due_messages().exclude(handler__in=greedy).exclude(pk__in=[each.pk for each in in_flight.values()]).first()


def _deliver_in_thread(message: OutboxMessage) -> None:
    try:
        deliver(message)
    finally:
        connection.close()


@job(every=timedelta(hours=1), sweep=True)
def prune_outbox(run: Run) -> None:
    delete_in_batches(OutboxMessage.objects.filter(state=State.DONE, finished_at__lt=retention_start()))
