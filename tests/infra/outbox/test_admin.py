import pytest
from django.contrib.auth.models import Permission
from django.db.models.functions import Now
from django.template import Context, Template

from shop.infra.outbox import enqueue_mail
from shop.infra.outbox.delivery import deliver_due
from shop.infra.outbox.models import OutboxMessage

LIST = "/admin/outbox/outboxmessage/"


@pytest.fixture
def parked(settings):
    enqueue_mail(key="paid:1", to=["buyer@example.com"], subject="Paid", text="<b>Thanks</b>")
    OutboxMessage.objects.update(state="failed", attempts=settings.OUTBOX_ATTEMPTS, finished_at=Now(), error="Refused")
    return OutboxMessage.objects.get()


def retry(client, message):
    client.post(LIST, {"action": "retry_now", "_selected_action": message.pk})
    deliver_due()


def test_staff_see_a_parked_message_as_text(admin_client, parked):
    assert "Refused" in admin_client.get(f"{LIST}?state__exact=failed").text
    assert "&lt;b&gt;Thanks&lt;/b&gt;" in admin_client.get(f"{LIST}{parked.pk}/change/").text


def test_warning_counts_parked_messages_until_they_are_delivered(admin_client, parked):
    warning = Template("{% load outbox %}{% parked_messages_warning %}")
    assert "1 outbox message is parked" in warning.render(Context())

    retry(admin_client, parked)

    assert warning.render(Context()).strip() == ""


def test_retry_needs_its_permission_and_never_repeats_a_delivered_message(admin_client, admin_user, parked, mailoutbox):
    admin_user.is_superuser = False
    admin_user.save()
    admin_user.user_permissions.add(Permission.objects.get(codename="view_outboxmessage"))
    retry(admin_client, parked)
    assert mailoutbox == []

    admin_user.user_permissions.add(Permission.objects.get(codename="retry_outboxmessage"))
    retry(admin_client, parked)
    assert len(mailoutbox) == 1

    retry(admin_client, parked)
    assert len(mailoutbox) == 1
