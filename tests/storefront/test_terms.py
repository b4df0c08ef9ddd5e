import pytest

from shop.orders.models import Order
from shop.pages.models import Kind, Page
from tests.dashboard.staff import ORDERS, signed_in_as
from tests.payments.conftest import till  # noqa: F401
from tests.support.forms import form_of
from tests.support.paying import ADDRESS
from tests.support.people import OnPages, confirmed_user, mail_to
from tests.support.selling import buy, make_sale

pytestmark = pytest.mark.django_db(transaction=True)

KIM, PAGES = "kim@example.com", "/admin/pages/page/"


def write(kind, text):
    page = Page.objects.filter(kind=kind).first()
    address = f"{PAGES}{page.pk}/change/" if page else f"{PAGES}add/"
    assert signed_in_as("Sale manager").post(address, {"kind": kind, "text": text}).status_code == 302


def linked(text):
    return [kind for kind in Kind.values if f"/pages/{kind}/" in text]


def test_a_page_is_linked_from_the_footer_checkout_and_mail_once_it_is_written(till):  # noqa: F811
    make_sale(stock=1)
    order = buy(confirmed_user(KIM))
    assert (linked(OnPages().get("/").text), OnPages().get("/pages/terms/").status_code) == ([], 404)
    for kind in Kind.values:
        write(kind, f"About {kind}")

    (browser := OnPages()).sign_in_by_code(KIM)
    checkout = browser.get(order.get_absolute_url()).text.partition("<footer")[0]
    till.pay(order)
    code, receipt = mail_to(KIM)
    texts = [browser.get("/basket/").text, checkout, code.body, receipt.body, receipt.alternatives[0].content]
    assert [linked(text) for text in texts] == [Kind.values] * 5
    assert "About returns" in browser.get("/pages/returns/").text


def test_an_order_keeps_the_terms_that_its_buyer_was_shown(till):  # noqa: F811
    make_sale(stock=1)
    write("terms", "First wording")
    page = buy(confirmed_user(KIM)).get_absolute_url()
    (browser := OnPages()).sign_in(KIM)
    left_open = form_of(browser.get(page)) | ADDRESS

    write("terms", "Second wording")
    refused = browser.post(page, left_open)
    assert (refused.status_code, "have just changed" in refused.text) == (409, True)
    assert browser.post(page, form_of(refused)).status_code == 302

    write("terms", "Third wording")
    till.tell(till.charge(Order.objects.get().payments.get()))
    order = Order.objects.get()
    kept = order.terms.get_absolute_url()
    assert all(each in browser.get(kept).text for each in ("Second wording", "earlier version"))
    admin = signed_in_as("Viewer").get(f"{ORDERS}{order.pk}/change/")
    assert all(kept in text for text in (browser.get(page).text, mail_to(KIM)[-1].body, admin.text))


def test_markdown_is_shown_and_html_stays_text(client):
    write("contact", "## Write\n<help@example.com> <script>alert(1)</script> [x](javascript:alert(1))")
    page = client.get("/pages/contact/").text
    assert all(each in page for each in ("<h2>Write</h2>", 'href="mailto:help@example.com"', "&lt;script&gt;"))
    assert 'href="javascript' not in page
