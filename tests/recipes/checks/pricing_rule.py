from shop.infra.outbox.delivery import deliver_due
from shop.pricing.models import DiscountCode, TaxRate
from tests.pricing.buyers import TEXAS, Buyer
from tests.pricing.conftest import till  # noqa: F401
from tests.support.api import problem
from tests.support.selling import differences, make_sale

ALASKA = TEXAS | {"city": "Juneau", "region": "AK", "postal_code": "99801"}


def test_the_rules_are_named_lines_that_a_code_and_tax_build_on(till, client, mailoutbox):  # noqa: F811
    make_sale(stock=3, limit=3)
    DiscountCode.objects.create(code="POST", free_shipping=True)
    TaxRate.objects.create(name="Sales tax", country="US", percent=10, included=False)
    buyer = Buyer(3).pay(till, ALASKA, discount_code="POST")
    assert (buyer.figures(), differences()) == ((1200, 1350, 285, 3135), [])
    deliver_due()
    client.force_login(buyer.client.user)
    for text in (client.get(buyer.order.get_absolute_url()).text, mailoutbox[-1].body):
        assert all(words in text for words in ("Remote area", "$12.00", "Three or more", "-$1.50"))


def test_a_po_box_is_refused_in_the_api_and_on_the_page(till, client):  # noqa: F811
    make_sale(stock=1)
    buyer, box = Buyer(), TEXAS | {"line1": "P.O. Box 7"}
    assert problem(buyer.start(box)) == (422, "po_box")
    client.force_login(buyer.client.user)
    page = client.post(buyer.order.get_absolute_url(), box).text
    assert ("cannot deliver to a PO box" in page, "P.O. Box 7" in page) == (True, True)
