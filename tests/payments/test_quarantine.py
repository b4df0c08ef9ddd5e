import io

import pytest
from django.core.management import call_command

from shop.infra.jobs.models import JobRun
from shop.infra.jobs.running import run_due_jobs
from shop.infra.outbox.delivery import deliver_due
from shop.payments.calling import PaymentsPaused
from shop.sales.models import Sale
from shop.snapshots import store
from tests.dashboard.staff import ORDERS, room
from tests.support.selling import buy, make_buyer, make_sale


def quarantine(action):
    call_command("quarantine", action, stdout=(said := io.StringIO()))
    store.expire("drop")
    return said.getvalue()


@pytest.fixture(autouse=True)
def lifted_afterwards(till):
    yield
    quarantine("lift")


def test_no_mail_refund_or_job_goes_out_until_it_is_lifted(till, admin_client, mailoutbox):
    make_sale(stock=1)
    till.pay(order := buy(make_buyer()))
    admin_client.post(ORDERS, {"action": "refund", "_selected_action": order.pk, "confirmed": "yes"})

    assert "In quarantine" in quarantine("begin")
    deliver_due()
    run_due_jobs()
    assert (mailoutbox, till.kept(order), JobRun.objects.count()) == ([], order.total, 0)
    assert "quarantine lift" in admin_client.get("/admin/").text

    assert "Not in quarantine" in quarantine("lift")
    deliver_due()
    assert mailoutbox
    assert till.kept(order) == 0


def test_nothing_is_sold_until_it_is_lifted_and_staff_resume_the_sale(till, admin_client, client):
    sale = make_sale(stock=2)
    held = buy(make_buyer())

    quarantine("begin")
    admin_client.post(room(sale), {"step": "resume"})
    assert client.get("/api/v1/sales/drop").json()["state"] == "paused"
    make_sale("new", stock={"B": 1})
    assert client.get("/api/v1/sales/new").json()["state"] == "paused"
    with pytest.raises(PaymentsPaused):
        till.start(held)

    quarantine("lift")
    assert Sale.objects.get(slug="drop").paused
    admin_client.post(room(sale), {"step": "resume"})
    till.pay(buy(make_buyer()))
    assert till.start(held)
