from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from shop.checkout.refusals import NotOpen
from shop.infra.outbox.delivery import deliver_due
from shop.inventory.models import Stock, StockAdjustment
from shop.sales.models import Sale
from shop.snapshots.reading import current_availability
from tests.support.racing import race
from tests.support.selling import buy, differences, make_buyer, make_sale, stock_of

from .staff import room, signed_in_as, stock_form

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def manager():
    return signed_in_as("Sale manager")


def press(client, sale, step, **fields):
    return client.post(room(sale), {"step": step, **fields}, follow=True).text


def test_pause_resume_and_end_reach_shoppers_at_once_and_are_each_recorded_once(manager):
    sale = make_sale(stock=5)
    for step, state in {"pause": "paused", "resume": "open", "end": "ended"}.items():
        current_availability("drop")
        press(manager, sale, step), press(manager, sale, step)
        assert current_availability("drop").sale.state(timezone.now()) == state
        if state == "open":
            buy(make_buyer())
        else:
            with pytest.raises(NotOpen):
                buy(make_buyer())
    page = press(manager, sale, "pause")
    assert [entry.text for entry in sale.journal.all()] == ["Ended the sale.", "Resumed the sale.", "Paused the sale."]
    assert f"Ended the sale. <small>{manager.user.email}" in page


def test_the_rate_changes_and_a_sale_that_is_called_off_still_starts_before_it_ends(manager):
    sale = make_sale(stock=5, queue_rate=1, starts_at=timezone.now() + timedelta(days=1))
    assert "greater than or equal to" in press(manager, sale, "rate", rate="0")
    press(manager, sale, "rate", rate="2.5")
    assert current_availability("drop").sale.queue_rate == 2.5
    press(manager, sale, "end")
    Sale.objects.get().full_clean()
    assert Sale.objects.get().state == "ended"


def test_stock_changes_by_a_difference_with_who_and_why(manager, admin_client):
    sale, other = make_sale(stock=10, limit=5), make_sale("other", stock={"B": 1})
    buy(make_buyer(), 4)
    for form, problem in [
        (stock_form(sale, -7), {"units": ["Only 6 are available to remove."]}),
        (stock_form(sale, 1, reason=" "), {"reason": ["This field is required."]}),
    ]:
        assert manager.post(room(sale), form).context["forms"]["stock"].errors == problem
    assert "offer" in manager.post(room(sale), stock_form(other, 1)).context["forms"]["stock"].errors
    assert not sale.journal.exists()

    page = manager.post(room(sale), stock_form(sale, -2, reason="<b>Broken"), follow=True).text
    assert "Removed 2 of Product A (A): &lt;b&gt;Broken" in page
    entry = StockAdjustment.objects.last()
    assert (entry.units, entry.made_by, current_availability("drop").levels["A"].available) == (-2, manager.user, 4)
    assert admin_client.get(f"/admin/inventory/stockadjustment/{entry.pk}/delete/").status_code == 403
    assert differences() == []


def test_a_stock_form_counts_once_however_often_it_is_sent(manager):
    sale, clients = make_sale(stock=0), [signed_in_as("Sale manager") for _ in range(4)]
    form = stock_form(sale, 5)
    race([partial(client.post, room(sale), form) for client in clients])
    assert "counted once" in manager.post(room(sale), form, follow=True).text
    assert (stock_of(), sale.journal.count()) == ((5, 0, 0), 1)

    race([partial(client.post, room(sale), stock_form(sale, 5)) for client in clients])  # The control: four forms.
    manager.post(room(sale), form | {"units": 1})  # Back, and then another number.
    assert stock_of() == (26, 0, 0)


def test_a_worker_runs_the_audit_and_the_room_shows_what_it_found(manager):
    sale = make_sale(stock=5)
    assert "The answer will show here" in press(manager, sale, "audit")
    assert "already under way" in press(manager, sale, "audit")
    deliver_due()
    assert "money added up" in manager.get(room(sale)).text

    Stock.objects.update(available=6)
    press(manager, sale, "audit")
    deliver_due()
    assert "stock says 6 available, the recount says 5" in manager.get(room(sale)).text
