"""Staff delete a sale or an offer just after a shopper's request has read the snapshot."""

import pytest

from shop.access.granting import use_code
from shop.accounts.identity import Identity
from shop.entries.drawing import public_draw
from shop.entries.entering import enter
from shop.entries.reminders import ask_for_reminder
from shop.infra.refusals import NotFound, Refusal
from shop.sales.models import Offer, Sale
from shop.snapshots.reading import read_snapshot
from tests.support.selling import make_buyer, make_sale

from .lines import in_an_hour

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.mark.parametrize("gone", [Offer, Sale])
@pytest.mark.parametrize("is_raffle", [True, False])
def test_entering_is_refused(is_raffle, gone):
    make_sale(stock=1, draws_at=in_an_hour() if is_raffle else None, has_waitlist=not is_raffle)
    availability = read_snapshot("drop")
    gone.objects.all().delete()
    with pytest.raises(NotFound, match="just been withdrawn"):
        enter(availability, Identity.of(make_buyer()), "A")


def test_a_reminder_a_code_and_the_draws_page_are_refused():
    make_sale(stock=1, starts_at=in_an_hour(), draws_at=in_an_hour())
    sale, buyer = read_snapshot("drop").sale, make_buyer()
    Sale.objects.all().delete()
    with pytest.raises(NotFound):
        ask_for_reminder(sale, buyer)
    with pytest.raises(NotFound):
        public_draw(sale)
    with pytest.raises(Refusal):
        use_code(sale.id, buyer, "CODE")
