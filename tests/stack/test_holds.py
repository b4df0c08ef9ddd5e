"""Staff work through holds in the order list, in a real browser."""

from playwright.sync_api import expect

from tests.support.patience import wait_until
from tests.support.shopper import Shopper

from .test_paying import Buyer, pay
from .test_shoppers import change
from .test_two_nodes import sign_in


def test_a_hold_is_listed_while_it_lasts_left_out_of_a_refund_and_cancelled(shop, browser):
    sale = shop.demo_sale(stock=3, buyers=3)
    paid, held, lapsed = (Buyer(shop, sale, number) for number in (1, 2, 3))
    pay(paid.open_page(), "once")
    wait_until(lambda: paid.state() == ("paid", "paid"))
    staff = Shopper(browser, shop, sign_in(shop.url(), "merchant@example.com").cookies["sessionid"])
    page, orders = staff.page, f"/admin/orders/order/?q={sale.sale}"

    change(shop, "UPDATE orders_order SET expires_at = now() WHERE id = %s", lapsed.path.removeprefix("/orders/"))
    page.goto(f"{orders}&status__exact=held")
    expect(page.locator(".field-buyer")).to_have_text([held.email])

    page.goto(orders)
    page.check("#action-toggle")
    page.select_option("[name=action]", "refund")
    staff.press("Run")
    expect(page.get_by_text("will be refunded")).to_contain_text("$19.99 will be refunded: all that is left of 1 order")
    expect(page.get_by_role("heading", name="Left out: 2")).to_be_visible()

    page.goto(orders)
    page.get_by_role("row", name=held.email).get_by_role("link").click()
    staff.press("Cancel this hold")
    expect(page.locator("#content h1")).to_contain_text("Cancelled")
    assert held.state() == ("cancelled", "unpaid")
