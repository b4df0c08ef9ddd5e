"""Shoppers in a real browser, while things change under them. tests/storefront/test_ways_on.py has the relatives."""

import psycopg
import requests
from playwright.sync_api import expect

from deploy.local import postgres
from tests.support.patience import wait_until
from tests.support.paying import ADDRESS
from tests.support.shopper import Shopper

from .test_two_nodes import sign_in

OF_THE_SALE = "sale_id = (SELECT id FROM sales_sale WHERE slug = %s)"
COLOURS = """
import io
from django.core.files import File
from PIL import Image
from shop.catalog.images import add_image
from shop.catalog.models import Product
from shop.demo.sales import put_up
from shop.sales.models import Sale
sale, coat = Sale.objects.create(name="Coats", slug="coats", limit=2), Product.objects.create(name="Coat")
for name, size in (("red", (300, 900)), ("blue", (900, 200))):
    Image.new("RGB", size, name).save(content := io.BytesIO(), "PNG")
    variant = put_up(sale, coat, sku=f"COAT-{name}", name=name, price=4000, list_price=4000, units=9).variant
    variant.image = add_image(product=coat, file=File(io.BytesIO(content.getvalue()), "coat.png"))
    variant.save()
"""
# How much of each picture's own area is drawn, by the rules of `object-fit`.
SHARES_SHOWN = """(images) => images.map((image) => {
  const ratio = (image.clientWidth / image.clientHeight) / (image.getAttribute("width") / image.getAttribute("height"));
  return getComputedStyle(image).objectFit === "contain" ? 1 : Math.min(ratio, 1 / ratio);
})"""


def change(shop, sql, *arguments):
    with psycopg.connect(postgres.url(shop.stack), autocommit=True) as database:
        database.execute(sql, arguments)


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def says(page, text):
    expect(page.get_by_text(text).first).to_be_visible()


def test_a_basket_gets_past_a_sold_out_line_a_new_price_and_a_cancel(shop, browser):
    sale = shop.demo_sale(stock=1, offers=2, buyers=2)
    page = (shopper := Shopper(browser, shop, sale.tokens[0])).page
    for number in (0, 1):
        page.goto(f"/sales/{sale.sale}/")
        page.get_by_role("button", name="Add to basket").nth(number).click()
    says(page, "$39.98")
    assert shop.order(sale, sale.tokens[1]).status_code == 201
    shopper.press("Check out")
    expect(page.get_by_role("button", name="Buy now")).to_be_disabled()
    says(page, "Remove what is gone")
    shopper.press("Remove")
    expect(page.locator(".total")).to_contain_text("$19.99")

    change(shop, f"UPDATE sales_offer SET price = 2500 WHERE {OF_THE_SALE}", sale.sale)
    wait_until(lambda: shop.call("GET", f"/sales/{sale.sale}").json()["offers"][0]["price"] == 2500)
    page.press("[name=quantity]", "Enter")
    says(page, "The price has gone up from $19.99")
    shopper.check_page()
    shopper.press("Buy now")
    expect(page.locator("#to-pay")).to_contain_text("$25.00")

    page.goto(f"/sales/{sale.sale}/")  # Everything is held, and one of them is theirs.
    follow(page, "Pay for it")
    shopper.press("Cancel this order")
    expect(page.locator("#basket-count")).to_have_text("1")
    follow(page, "Order again")
    says(page, "Your order")
    page.wait_for_load_state()
    shopper.press("Buy now")
    shopper.press("Cancel this order")
    says(page, "This order is cancelled")
    page.go_back()
    page.go_back()
    expect(page.get_by_role("heading", name="This order is cancelled", level=1)).to_be_visible()
    expect(page.get_by_role("link", name="Order again")).to_be_visible()
    expect(page.locator("#own-hold")).to_have_count(0)


def test_a_typed_address_outlasts_the_session_a_new_sign_in_and_the_hold(shop, browser):
    sale = shop.demo_sale(stock=2, buyers=1)
    page = (shopper := Shopper(browser, shop, sale.tokens[0])).page
    page.goto(f"/orders/{(order := shop.order(sale, sale.tokens[0]).json()['id'])}/")
    for name in ("name", "line1", "city"):
        page.fill(f"[name={name}]", ADDRESS[name])
    page.select_option("[name=country]", "VN")
    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    page.context.clear_cookies(name="sessionid")
    shopper.press("Continue to payment")
    page.fill("[name=login]", f"{sale.sale}-1@example.com")
    page.get_by_label("Password").fill("doorbuster")
    shopper.press("Sign in")
    expect(page.locator("[name=line1]")).to_have_value(ADDRESS["line1"])

    other_tab.fill("[name=name]", "Somebody")
    other_tab.locator("form.address").evaluate("(form) => { form.noValidate = true; form.requestSubmit() }")
    says(other_tab, "Check the marked fields")  # And not that the form is too old.

    page.fill("[name=line1]", "2 Late Lane")
    change(shop, "UPDATE orders_order SET expires_at = now() WHERE id = %s", order)
    page.get_by_role("timer").evaluate("(timer) => { timer.dataset.until = '2020-01-01' }")
    follow(page, "Order again")
    shopper.press("Buy now")
    expect(page.locator("[name=line1]")).to_have_value("2 Late Lane")


def test_a_late_payment_shows_as_refunded_to_its_buyer_and_to_staff_on_a_phone(shop, browser):
    sale, phone = shop.demo_sale(stock=1, buyers=2), {"viewport": {"width": 390, "height": 800}}
    order = shop.order(sale, sale.tokens[0]).json()["id"]
    payment = shop.call("POST", f"/orders/{order}/payments", sale.tokens[0], json={"address": ADDRESS})
    page = Shopper(browser, shop, sale.tokens[0], **phone).page
    page.goto(payment.json()["url"])
    change(shop, "UPDATE orders_order SET expires_at = now() WHERE id = %s", order)
    wait_until(lambda: shop.order(sale, sale.tokens[1]).ok)
    page.click("button[value=paid]")
    wait_until(lambda: shop.call("GET", f"/orders/{order}", sale.tokens[0]).json()["payment_status"] == "refunded")

    page.goto("/orders/")
    expect(page.locator(".tags .tag")).to_have_text(["Expired", "Refunded"])
    page.goto(f"/orders/{order}/")
    says(page, "Your payment has been refunded in full")
    staff = Shopper(browser, shop, sign_in(shop.url(), "merchant@example.com").cookies["sessionid"], **phone).page
    staff.goto(f"/admin/orders/order/?q={order}")
    expect(staff.locator("#result_list .badge:visible")).to_have_text(["Expired", "Refunded"])


def test_colours_show_their_own_whole_pictures_and_share_one_limit(shop, browser):
    shop.manage("shell", "--command", COLOURS)
    page = (shopper := Shopper(browser, shop, shop.demo_sale(stock=1, buyers=1).tokens[0])).page

    def check_pictures():
        for width in (390, 1280):
            page.set_viewport_size({"width": width, "height": 800})
            assert set(page.locator("img.picture").evaluate_all(SHARES_SHOWN)) == {1}

    page.goto("/")
    check_pictures()
    for number, colour in enumerate(("Red", "Blue")):
        page.goto("/sales/coats/")
        check_pictures()
        page.get_by_label(colour).check()
        page.locator(".slides").evaluate("(slides) => slides.scrollIntoView({ block: 'center' })")
        expect(page.locator(".slides img").nth(number)).to_be_in_viewport(ratio=0.95)
        shopper.press("Add to basket")
    expect(page.locator("img.picture").last).to_have_attribute("height", "200")
    check_pictures()

    for box in page.get_by_role("spinbutton").all():
        box.fill("2")
    shopper.press("Check out")
    says(page, "you have chosen 4: Coat, red (2); Coat, blue (2)")
    expect(page.locator(".marked")).to_have_count(2)
    shopper.check_page()
    shopper.press("Remove")
    page.goto("/sales/coats/buy/?sku=COAT-blue")
    shopper.press("Buy now")
    shopper.pay()
    says(page, "Thank you")
    expect(page.locator("img.picture")).to_have_attribute("height", "200")
    expect(page.locator("#basket-count")).to_have_text("1")


def test_without_javascript_the_form_has_a_total_that_can_be_updated(shop, browser):
    sale = shop.demo_sale(stock=5, limit=5, buyers=1)
    page = (shopper := Shopper(browser, shop, sale.tokens[0], java_script_enabled=False)).page
    page.goto(f"/sales/{sale.sale}/buy/?sku={sale.skus[0]}")
    expect(page.locator(".total")).to_contain_text("$19.99")
    page.fill("[name=quantity]", "3")
    shopper.press("Update the total")
    expect(page.locator(".total")).to_contain_text("$59.97")


def test_a_long_link_gets_through_nginx_to_the_sign_in_page(shop):
    for query in (f"sku=CONSOLE&utm={'u/' * 1750}", "&".join(f"sku={number:064}" for number in range(50))):
        page = requests.get(f"{shop.url()}/sales/midnight/buy/?{query}")
        assert (page.status_code, "/accounts/login/?next=/sales/midnight/buy/" in page.url) == (200, True)
