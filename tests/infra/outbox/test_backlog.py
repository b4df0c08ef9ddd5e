"""Neither a backlog nor a slow receiver holds up what someone is waiting for."""

import contextlib
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F

from shop.infra import outbox
from shop.infra.outbox import smtp
from shop.infra.outbox.delivery import NEXT_DUE, deliver_due, next_due
from shop.infra.outbox.models import OutboxMessage
from shop.infra.outbox.relay import relay
from tests.support.patience import wait_until


def mail(key, **options):
    outbox.enqueue_mail(key=key, to=[f"{key}@example.com"], subject=key, text="Hello", **options)


def is_done(key):
    return OutboxMessage.objects.filter(key=key, state="done").exists


def running():
    return OutboxMessage.objects.filter(state="running").count()


@contextlib.contextmanager
def relaying(released, shift=600):
    with ThreadPoolExecutor() as worker:
        work = worker.submit(lambda: (relay(shift=shift), connection.close()))
        try:
            yield
        finally:
            released.set()
        work.result()


@pytest.mark.parametrize(("urgent", "is_among_the_first"), [(True, True), (False, False)], ids=["urgent", "control"])
def test_urgent_mail_passes_a_backlog(mailoutbox, urgent, is_among_the_first):
    for number in range(40):
        mail(f"news-{number}")
    mail("code", urgent=urgent)

    relay(shift=600)

    assert len(mailoutbox) == 41
    assert ([each.subject for each in mailoutbox].index("code") < 20) is is_among_the_first


def test_another_handler_passes_a_backlog_of_mail(mailoutbox):
    sent_before = []

    @outbox.handler
    def refund(message):
        sent_before.append(len(mailoutbox))

    for number in range(40):
        mail(f"news-{number}")
    outbox.enqueue(refund, key="refund")

    relay(shift=600)

    assert sent_before[0] < 20


@pytest.mark.parametrize("shift", [1, 600], ids=["after the shift", "within it"])
def test_a_code_goes_while_every_other_thread_hangs(monkeypatch, settings, shift):
    released, send = threading.Event(), smtp.send
    monkeypatch.setattr(smtp, "send", lambda mail: send(mail) if mail.subject.startswith("code") else released.wait())

    def hanging(name, register):
        def hang(message):
            released.wait()

        hang.__name__ = name
        outbox.enqueue_many(register(hang), {f"{name}:{number}": {} for number in range(5)})

    hanging("call_webhook", outbox.background_handler)
    hanging("call_listener", outbox.background_handler)
    with relaying(released, shift):
        wait_until(lambda: running() == settings.OUTBOX_THREADS)
        mail("code-not-urgent")
        wait_until(is_done("code-not-urgent"))

        hanging("call_gateway", outbox.handler)
        for number in range(5):
            mail(f"news-{number}")
        wait_until(lambda: running() == 2 * settings.OUTBOX_THREADS)
        for key in ("code-1", "code-2"):
            mail(key, urgent=True)
            wait_until(is_done(key))


@pytest.mark.parametrize("is_analysed", [False, True])
def test_finding_the_next_messages_reads_a_few_rows_of_a_large_table(is_analysed):
    with connection.cursor() as cursor:
        cursor.execute("""
            INSERT INTO outbox_outboxmessage (key, handler, arguments, state, attempts, worker, error, finished_at)
            SELECT n, 'send_mail', '{}', 'waiting', 0, '', '', CASE WHEN n < 5000 THEN now() END
            FROM generate_series(1, 20000) AS n
        """)
        mail("code", urgent=True)
        if is_analysed:
            cursor.execute("ANALYZE outbox_outboxmessage")
        next_due(1)  # The first reader marks the index entries of rows that earlier tests deleted.
        cursor.execute(f"EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) {NEXT_DUE}", {"each": 4, "taken": [1, 2, 3]})
        [[[explained]]] = cursor.fetchall()

    plan = explained["Plan"]
    assert (plan["Actual Rows"], plan["Shared Hit Blocks"] + plan["Shared Read Blocks"] < 50) == (5, True), str(plan)


def test_many_messages_take_one_statement_and_wait_out_their_delay(django_assert_max_num_queries):
    heard = []

    @outbox.handler
    def note(message, *, number):
        heard.append(number)

    with django_assert_max_num_queries(3):  # With BEGIN and COMMIT.
        outbox.enqueue_many(note, {f"n:{n}": {"number": n} for n in range(5)}, delay=timedelta(hours=1))
    deliver_due()
    assert not heard
    OutboxMessage.objects.update(due_at=F("due_at") - timedelta(hours=1))
    deliver_due()
    assert sorted(heard) == [0, 1, 2, 3, 4]
