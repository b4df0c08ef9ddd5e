import pytest

from shop.infra.outbox import enqueue_mail
from shop.infra.outbox.delivery import deliver_due
from shop.infra.outbox.models import OutboxMessage

MAIL = {"to": ["buyer@example.com"], "subject": "Paid", "text": "Thanks", "html": "<p>Thanks</p>"}


def test_repeated_mail_keeps_its_message_id(mailoutbox):
    enqueue_mail(key="paid:1", **MAIL)
    unfinished = OutboxMessage.objects.values("arguments", "finished_at", "due_at").get()
    deliver_due()
    OutboxMessage.objects.update(state="running", **unfinished)  # Its worker died.
    enqueue_mail(key="paid:2", **MAIL)
    deliver_due()

    first, repeat, other = (mail.message()["Message-ID"] for mail in mailoutbox)
    assert first == repeat != other
    assert (mailoutbox[0].body, mailoutbox[0].alternatives) == ("Thanks", [("<p>Thanks</p>", "text/html")])


def test_line_break_in_a_subject_stays_text(mailoutbox):
    enqueue_mail(key="paid:1", **MAIL | {"subject": "Your lamp\r\nand shade"})
    deliver_due()

    assert mailoutbox[0].message()["Subject"] == "Your lamp and shade"


def test_mail_needs_a_list_of_recipients():
    with pytest.raises(TypeError, match="list of addresses"):
        enqueue_mail(key="paid:1", **MAIL | {"to": "buyer@example.com"})
    enqueue_mail(key="paid:1", **MAIL | {"to": []})

    assert not OutboxMessage.objects.exists()
