from django.contrib.staticfiles import finders

from shop.infra.outbox.delivery import deliver_due
from tests.dashboard.staff import ORDERS, signed_in_as, write_order
from tests.payments.conftest import till  # noqa: F401
from tests.support.selling import buy, make_buyer, make_sale


def test_pages_have_the_brand_and_the_same_number_in_yen(client, transactional_db):
    make_sale(stock=1)
    page = client.get("/sales/drop/").text
    assert all(each in page for each in ("Green Leaf Tea", 'src="/static/leaf.svg"', "¥1,000"))
    assert "Doorbuster" not in page
    assert finders.find("leaf.svg")
    colours = client.get("/brand/colours.css").text
    assert all(each in colours for each in ("#2e7d4f", "#12301f"))
    assert client.get("/api/v1/sales/drop").json()["currency"] == "JPY"


def test_the_gateway_charges_yen_and_the_mail_has_the_brand(till, mailoutbox):  # noqa: F811
    make_sale(stock=1)
    till.pay(buy(make_buyer()))
    deliver_due()
    assert [(each["amount"], each["currency"]) for each in till.provider.charges()] == [(1000, "JPY")]
    (mail,) = mailoutbox
    assert all("Green Leaf Tea" in each for each in (mail.subject, mail.from_email))
    assert "¥1,000" in mail.body


def test_the_admin_has_the_name_and_an_older_order_keeps_its_currency(db):
    order = write_order(make_sale(stock=1), currency="USD")
    page = signed_in_as("Viewer").get(f"{ORDERS}{order.pk}/change/").text
    assert all(each in page for each in ("Green Leaf Tea", "$10.00"))
    assert "Doorbuster" not in page
