"""Shoppers in a real browser. `check_page` runs axe, and fails on a policy violation or a request to another site."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.shopper import Shopper


def orders_of(shop, token):
    return shop.call("GET", "/orders", token).json()["items"]


def test_a_new_buyer_goes_from_a_basket_through_sign_up_to_the_confirmation_mail(shop, browser):
    sale, email = shop.demo_sale(stock=3, offers=2), "first-timer@example.com"
    page = (shopper := Shopper(browser, shop)).page
    for number in (0, 1):
        page.goto(f"/sales/{sale.sale}/")
        page.get_by_role("button", name="Add to basket").nth(number).click()
        expect(page.locator("#basket-count")).to_have_text(str(number + 1))
    shopper.check_page()
    shopper.press("Check out")
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    shopper.check_page()

    page.get_by_label("Email").first.fill(email)
    shopper.tap_twice("Mail me a code")
    shopper.check_page()
    shopper.type_code(email, "is your code")
    shopper.tap_twice("Confirm")
    expect(page.locator(".total")).to_contain_text("$39.98")
    shopper.press("Buy now")

    expect(page.get_by_role("timer")).to_have_text(re.compile(r"^\d+:\d\d$"))
    expect(page.locator("#basket-count")).to_be_hidden()
    shopper.check_page()
    shopper.pay()
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    shopper.check_page()
    mail = shopper.mail(email, "is paid")
    assert all(text in mail for text in (*sale.skus, "Total: $39.98", page.url, "/pages/terms/"))
    for path in ("/orders/", "/accounts/email/", "/accounts/erase/", "/pages/terms/"):
        page.goto(path)
        shopper.check_page()
    shop.assert_clean_audit(sale)


def test_of_two_browsers_one_gets_the_last_unit_and_the_other_is_told_what_to_do(shop, browser):
    sale = shop.demo_sale(stock=1, buyers=2)
    pages = [Shopper(browser, shop, token).page for token in sale.tokens]
    for page in pages:
        page.goto(f"/sales/{sale.sale}/")
        page.get_by_role("button", name="Buy now").click()
        expect(page.get_by_role("heading", name="Your order")).to_be_visible()
    moment = pages[0].evaluate("Date.now() + 500")
    for page in pages:
        page.evaluate("(at) => { setTimeout(() => document.forms.buy.requestSubmit(), at - Date.now()) }", moment)

    held, refused = sorted((page.locator(".notice:visible").inner_text() for page in pages), reverse=True)
    assert "This is held for you" in held
    assert re.search("Some may come back.*Watch the stock", refused)
    assert sorted(len(orders_of(shop, token)) for token in sale.tokens) == [0, 1]
    shop.assert_clean_audit(sale)


@pytest.mark.parametrize("javascript", [True, False])
def test_a_double_click_back_and_a_reload_make_one_order(shop, browser, javascript):
    sale = shop.demo_sale(stock=9, limit=9, buyers=1)
    page = (shopper := Shopper(browser, shop, sale.tokens[0], java_script_enabled=javascript)).page
    page.goto(f"/sales/{sale.sale}/")
    shopper.press("Buy now")
    expect(page.get_by_role("heading", name="Your order")).to_be_visible()
    page.get_by_role("button", name="Buy now").dblclick()
    expect(page.get_by_text("held for you")).to_be_visible()
    page.reload()
    page.go_back()
    expect(page.get_by_role("heading", name="You have already ordered this")).to_be_visible()
    assert len(orders_of(shop, sale.tokens[0])) == 1


@pytest.mark.long
def test_a_shopper_buys_in_vietnamese_with_javascript_off(shop, browser):
    sale = shop.demo_sale(stock=1, buyers=1)
    page = (shopper := Shopper(browser, shop, java_script_enabled=False)).page
    page.goto(f"/sales/{sale.sale}/")
    page.get_by_text("Language").click()
    page.get_by_role("link", name="Tiếng Việt").click()
    expect(page.locator(".price")).to_contain_text("19,99 US$")
    shopper.press("Thêm vào giỏ")
    shopper.press("Đặt hàng")
    page.fill("[name=login]", email := f"{sale.sale}-1@example.com")
    page.get_by_label("Mật khẩu").fill("doorbuster")
    shopper.press("Đăng nhập")
    shopper.press("Mua ngay")
    shopper.pay()
    expect(page.get_by_role("heading", name="Cảm ơn bạn")).to_be_visible()
    assert "Việt Nam" in shopper.mail(email, "đã được thanh toán")


def test_the_demos_pages_are_accessible_and_a_variant_shows_its_own_price(shop, browser):
    page = (shopper := Shopper(browser, shop, locale="vi-VN")).page
    for path in ("/", "/nothing", "/accounts/signup/", "/sales/encore/", "/sales/midnight/"):
        page.goto(path)
        shopper.check_page()
    watch = page.get_by_role("article").filter(has_text="Trail watch")
    watch.get_by_label("40 mm").press("ArrowRight")
    expect(watch.locator(".facts:visible")).to_have_text(re.compile(r"^\s*99,00\sUS\$.*Còn 25", re.DOTALL))
    watch.get_by_role("button", name="Mua ngay").press("Enter")
    expect(page).to_have_url(re.compile("WATCH-44"))


def test_the_waiting_room_is_accessible(shop, browser):
    sale = shop.demo_sale(stock=1, buyers=1, queue_rate=1, starts_in=3600)
    page = (shopper := Shopper(browser, shop, sale.tokens[0])).page
    page.goto(f"/sales/{sale.sale}/queue/")
    shopper.press("Join the queue")
    expect(page.get_by_role("timer")).to_be_visible()
    shopper.check_page()


def test_the_hold_page_says_so_when_its_time_runs_out(shop, browser):
    sale = shop.demo_sale(stock=1, buyers=1, hold=3)
    page = Shopper(browser, shop, sale.tokens[0]).page
    page.goto(f"/orders/{shop.order(sale, sale.tokens[0]).json()['id']}/")
    expect(page.get_by_text("The hold ran out")).to_be_visible()


def test_the_api_docs_work_under_the_policy_and_the_watch_can_fail(shop, browser):
    page = (shopper := Shopper(browser, shop)).page
    assert "default-src 'self'" in page.goto("/api/v1/docs").headers["content-security-policy"]
    page.get_by_text("/api/v1/sales/{slug}/orders").click()
    expect(page.get_by_text("Idempotency-Key").first).to_be_visible()
    assert shopper.faults == []

    page.goto("/basket/")
    page.evaluate("""document.body.insertAdjacentHTML("beforeend", '<button style="color: red"></button>')""")
    with pytest.raises(AssertionError):
        shopper.check_page()
    assert re.search("Content Security Policy.*button-name", " ".join(shopper.faults), re.DOTALL)
