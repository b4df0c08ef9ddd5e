import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.db.models.functions import Now
from django.utils import timezone

from shop.infra import outbox
from shop.infra.jobs import Run
from shop.infra.jobs.work import WORKER_LOST
from shop.infra.outbox import jobs
from shop.infra.outbox.delivery import deliver, deliver_due
from shop.infra.outbox.jobs import prune_outbox
from shop.infra.outbox.models import OutboxMessage
from tests.infra.jobs.rows import end_waiting
from tests.support.patience import wait_until

calls = []


def relay():
    jobs.relay_outbox(Run(timezone.now()))


def record(message, *, number):
    calls.append((message.key, number, connection.in_atomic_block))
    if number < 0:
        raise ValueError("negative")


@pytest.fixture(autouse=True)
def recording(forget_handlers):
    calls.clear()
    outbox.handler(record)


def states():
    return dict(OutboxMessage.objects.values_list("key", "state"))


def test_message_is_delivered_outside_a_transaction_and_only_if_its_own_commits():
    with transaction.atomic():
        outbox.enqueue(record, key="rolled back", number=1)
        transaction.set_rollback(True)
    with transaction.atomic():
        outbox.enqueue(record, key="committed", number=2)

    relay()

    assert calls == [("committed", 2, False)]


def test_second_message_with_a_key_is_dropped_even_after_delivery():
    for number in (1, 2):
        with transaction.atomic():
            outbox.enqueue(record, key="same", number=number)
            outbox.enqueue(record, key="same", number=3)
        deliver_due()

    assert calls == [("same", 1, False)]


def test_a_delivered_message_keeps_neither_its_arguments_nor_an_error_that_quoted_them():
    outbox.enqueue(record, key="secret", number=271828)
    OutboxMessage.objects.update(error="Refused 271828")

    deliver_due()

    assert OutboxMessage.objects.values_list("key", "arguments", "error").get() == ("secret", {}, "")


def test_of_two_workers_that_read_the_same_message_one_delivers_it():
    outbox.enqueue(record, key="contested", number=1)

    for copy in [OutboxMessage.objects.get(), OutboxMessage.objects.get()]:
        deliver(copy)

    assert len(calls) == 1


def test_bad_message_blocks_no_other_and_is_parked_in_the_end(settings):
    settings.OUTBOX_ATTEMPTS = 3
    outbox.enqueue(record, key="bad", number=-1)
    outbox.enqueue(record, key="good", number=1)

    relay()
    assert states() == {"bad": "waiting", "good": "done"}
    for _ in range(5):
        end_waiting(OutboxMessage)
        relay()

    assert states() == {"bad": "failed", "good": "done"}
    assert [key for key, *_ in calls].count("bad") == 3
    assert OutboxMessage.objects.get(key="bad").error.endswith("ValueError: negative\n")


@pytest.mark.parametrize("shift", [1, 600], ids=["after the shift", "within it"])
def test_handler_that_hangs_holds_up_no_other(monkeypatch, shift):
    monkeypatch.setattr(jobs, "SHIFT", shift)
    released = threading.Event()

    @outbox.handler
    def hang(message):
        released.wait()

    for number in range(10):
        outbox.enqueue(hang, key=f"hang:{number}")
    with ThreadPoolExecutor() as worker:
        relaying = worker.submit(lambda: (relay(), connection.close()))
        try:
            wait_until(lambda: "running" in states().values())
            for key in ("first", "second", "third"):
                outbox.enqueue(record, key=key, number=1)
                wait_until(OutboxMessage.objects.filter(key=key, state="done").exists)
        finally:
            released.set()
        relaying.result()

    assert len(calls) == 3


def test_message_that_keeps_killing_its_worker_is_parked(settings):
    outbox.enqueue(record, key="deadly", number=1)
    OutboxMessage.objects.update(state="running", attempts=settings.OUTBOX_ATTEMPTS)

    deliver_due()

    assert (calls, states(), OutboxMessage.objects.get().error) == ([], {"deadly": "failed"}, WORKER_LOST)


def test_message_from_a_newer_release_waits_for_a_worker_that_knows_its_handler():
    OutboxMessage.objects.create(key="early", handler="brand_new", arguments={})

    deliver_due()

    assert states() == {"early": "waiting"}
    assert "no handler named brand_new" in OutboxMessage.objects.get().error


@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        (print, {"key": "k"}, "print is not an outbox handler"),
        (record, {"key": "", "number": 1}, "1 to 255 characters"),
        (record, {"key": "k"}, "missing a required .*'number'"),
        (record, {"key": "k", "number": {1}}, "not JSON serializable"),
    ],
)
def test_bad_message_is_refused_with_its_cause(function, arguments, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        outbox.enqueue(function, **arguments)


def test_pruning_takes_only_messages_delivered_long_ago():
    for key, state, days in [
        ("old", "done", 15),
        ("recent", "done", 13),
        ("parked", "failed", 15),
        ("no", "refused", 15),
    ]:
        OutboxMessage.objects.create(key=key, arguments={}, state=state, finished_at=Now() - timedelta(days=days))
    outbox.enqueue(record, key="waiting", number=1)

    prune_outbox(None)

    assert states().keys() == {"recent", "parked", "waiting"}
