from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.test import Client
from django.utils import timezone

from shop.accounts.erasing import erase_customer, export_customer
from shop.entries.jobs import send_reminders
from shop.entries.models import Reminder
from shop.infra.jobs import Run
from tests.support.people import mail_to
from tests.support.selling import make_buyer, make_sale

from .lines import change_sale


def after(minutes):
    return timezone.now() + timedelta(minutes=minutes)


def reminded(buyer):
    send_reminders(Run(timezone.now()))
    return mail_to(buyer.email)


@pytest.fixture
def buyer(client):
    make_sale(stock=1, starts_at=after(120))
    client.force_login(buyer := make_buyer())
    for _ in range(2):
        assert "We will mail" in client.post("/sales/drop/entry/", {"step": "remind"}, follow=True).text
    return buyer


def test_one_mail_comes_in_the_last_hour_and_another_only_if_the_sale_is_put_well_off(buyer):
    assert reminded(buyer) == []
    change_sale(starts_at=after(30))
    (sent,) = reminded(buyer)
    assert "Drop opens" in sent.subject
    assert "/sales/drop/" in sent.body
    change_sale(starts_at=after(40))
    assert len(reminded(buyer)) == 1
    Reminder.objects.update(mailed_for=after(-60))
    change_sale(starts_at=after(50))
    assert len(reminded(buyer)) == 2


@pytest.mark.parametrize("why", ["draft", "called off", "changed their mind", "erased"])
def test_no_mail_comes(buyer, client, why):
    assert export_customer(buyer)["reminders"][0]["sale_name"] == "Drop"
    change_sale(starts_at=after(30))
    {
        "draft": lambda: change_sale(published_at=None),
        "called off": lambda: change_sale(starts_at=after(-1), ends_at=after(0)),
        "changed their mind": lambda: client.post("/sales/drop/entry/", {"step": "forget"}),
        "erased": lambda: erase_customer(buyer.pk),
    }[why]()
    assert reminded(buyer) == []
    assert Reminder.objects.exists() == (why in {"draft", "called off"})


def test_a_mail_program_unsubscribes_with_one_post_and_a_scanners_visit_does_not(buyer):
    Reminder.objects.create(sale=make_sale("later", stock={"L": 1}, starts_at=after(600)), customer=buyer)
    other = Reminder.objects.create(sale=Reminder.objects.last().sale, customer=make_buyer())
    change_sale(starts_at=after(30))
    (sent,) = reminded(buyer)
    assert sent.extra_headers["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    link = sent.extra_headers["List-Unsubscribe"].strip("<>")
    assert link in sent.body
    assert link in sent.alternatives[0].content

    stranger, path = Client(enforce_csrf_checks=True), urlsplit(link).path
    assert stranger.get(path).status_code == 200
    assert stranger.post(path.replace(f"/{buyer.pk}:", f"/{other.customer_id}:")).status_code == 404
    assert Reminder.objects.count() == 3
    for _ in range(2):
        assert stranger.post(path, {"List-Unsubscribe": "One-Click"}).status_code == 200
    assert list(Reminder.objects.all()) == [other]


def test_a_sale_that_has_opened_takes_no_reminders(client):
    make_sale(stock=1)
    client.force_login(make_buyer())
    response = client.post("/sales/drop/entry/", {"step": "remind"})
    assert (response.status_code, "already opened" in response.text) == (409, True)
